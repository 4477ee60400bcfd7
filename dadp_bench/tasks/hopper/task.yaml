# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 1000
datasets:
  recovery:
    episodes: 80
    noise: 0.2
    mistakes: {opening: [1, 39], rate: 0.01, length: [1, 39]}
# The training ranges. A group's parameters share one level.
groups:
  - thigh_damping: [0.754, 1.193]
  - leg_damping: [0.754, 1.193]
  - foot_damping: [0.754, 1.193]
  - friction: [0.75, 1.193]
# From `dadp-bench experts ranges --task Hopper --episodes 6`.
sound:
  thigh_damping: [0.01, 100]
  leg_damping: [0.01, 100]
  foot_damping: [0.01, 100]
  friction: [0.01, 2]  # at 5 it sank 0.18 m into a surface
  mass_scale: [0.01, 100]
  gravity: [0, 300]
  motor_strength: [0, 100]
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-70, 70]
  push: [0, 50]  # at 100 a joint reached a speed of 101
  motors: [-100, 100]
  locks: [0, 1]
columns: [thigh_damping, leg_damping, foot_damping, friction]
splits:
  # Of the 81 grid points, an orthogonal array of 27 less two: each level occurs 8 or 9 times.
  IID:
    role: train
    bodies:
      - [0.754, 0.754, 0.949, 0.949]
      - [0.754, 0.754, 1.193, 1.193]
      - [0.754, 0.949, 0.754, 0.949]
      - [0.754, 0.949, 0.949, 1.193]
      - [0.754, 0.949, 1.193, 0.754]
      - [0.754, 1.193, 0.754, 1.193]
      - [0.754, 1.193, 0.949, 0.754]
      - [0.754, 1.193, 1.193, 0.949]
      - [0.949, 0.754, 0.754, 0.949]
      - [0.949, 0.754, 0.949, 1.193]
      - [0.949, 0.754, 1.193, 0.754]
      - [0.949, 0.949, 0.754, 1.193]
      - [0.949, 0.949, 0.949, 0.754]
      - [0.949, 1.193, 0.754, 0.754]
      - [0.949, 1.193, 0.949, 0.949]
      - [0.949, 1.193, 1.193, 1.193]
      - [1.193, 0.754, 0.754, 1.193]
      - [1.193, 0.754, 0.949, 0.754]
      - [1.193, 0.754, 1.193, 0.949]
      - [1.193, 0.949, 0.754, 0.754]
      - [1.193, 0.949, 0.949, 0.949]
      - [1.193, 0.949, 1.193, 1.193]
      - [1.193, 1.193, 0.754, 0.949]
      - [1.193, 1.193, 0.949, 1.193]
      - [1.193, 1.193, 1.193, 0.754]
  # A Latin hypercube over the groups' levels.
  Val:
    role: tune
    bodies:
      - [0.789, 0.830, 1.074, 0.758]
      - [0.965, 1.047, 1.106, 1.149]
      - [1.134, 0.990, 0.845, 0.945]
      - [0.879, 1.110, 0.804, 1.044]
      - [1.075, 0.796, 0.975, 0.884]
  # The paper's five, then a Latin hypercube of ten.
  OOD:
    role: test
    subsets: {"the paper's five": 5}
    bodies:
      - [0.754, 0.942, 0.920, 0.889]
      - [0.754, 0.933, 1.067, 0.750]
      - [0.754, 0.942, 0.761, 0.992]
      - [0.754, 0.992, 1.062, 0.878]
      - [0.754, 1.175, 0.991, 1.178]
      - [1.107, 0.937, 0.947, 0.948]
      - [1.049, 0.869, 1.160, 1.005]
      - [0.770, 0.829, 0.956, 1.139]
      - [0.955, 0.991, 1.053, 0.820]
      - [0.999, 1.014, 0.815, 0.974]
      - [0.947, 0.785, 1.105, 1.057]
      - [0.841, 1.172, 0.865, 0.866]
      - [1.156, 1.106, 0.765, 0.850]
      - [0.900, 1.053, 1.015, 0.778]
      - [0.808, 0.793, 0.829, 1.174]
  Extrap:
    role: test
    bodies:
      - [0.949, 0.949, 0.949, 0.550]  # slippery floor
      - [0.949, 0.949, 0.949, 2.000]  # grippy floor
      - [0.300, 0.949, 0.949, 0.949]  # loose hip
      - [3.000, 0.949, 0.949, 0.949]  # stiff hip
      - [0.949, 0.300, 0.949, 0.949]  # loose knee
      - [0.949, 3.000, 0.949, 0.949]  # stiff knee
      - [0.949, 0.949, 0.300, 0.949]  # loose ankle
      - [0.949, 0.949, 3.000, 0.949]  # stiff ankle
      - [0.400, 0.400, 0.400, 1.500]  # loose joints, grippy floor
      - [2.000, 2.000, 2.000, 0.650]  # stiff joints, slippery floor
  # From each IID body to the farthest other one, as `dadp-bench experts switch` chooses them. Six
  # are left out, since the expert that is told at once fell in over a fifth of their episodes.
  Switch:
    role: test
    bodies:
      - [0.754, 0.754, 0.949, 0.949]
      - [0.754, 0.754, 1.193, 1.193]
      - [0.754, 0.949, 0.754, 0.949]
      - [0.754, 0.949, 0.949, 1.193]
      - [0.754, 1.193, 0.754, 1.193]
      - [0.754, 1.193, 1.193, 0.949]
      - [0.949, 0.754, 0.754, 0.949]
      - [0.949, 0.754, 0.949, 1.193]
      - [0.949, 0.754, 1.193, 0.754]
      - [0.949, 0.949, 0.754, 1.193]
      - [0.949, 1.193, 0.754, 0.754]
      - [0.949, 1.193, 0.949, 0.949]
      - [0.949, 1.193, 1.193, 1.193]
      - [1.193, 0.754, 0.754, 1.193]
      - [1.193, 0.754, 1.193, 0.949]
      - [1.193, 0.949, 0.949, 0.949]
      - [1.193, 0.949, 1.193, 1.193]
      - [1.193, 1.193, 0.754, 0.949]
      - [1.193, 1.193, 0.949, 1.193]
    switch_steps: [300, 500]
    switches:
      - {thigh_damping: 1.193, leg_damping: 1.193, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 0.949, leg_damping: 1.193, foot_damping: 0.754, friction: 0.754}
      - {thigh_damping: 1.193, leg_damping: 1.193, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 1.193, leg_damping: 1.193, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 0.949, leg_damping: 0.754, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 1.193, leg_damping: 0.754, foot_damping: 0.754, friction: 1.193}
      - {thigh_damping: 1.193, leg_damping: 1.193, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 1.193, leg_damping: 1.193, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 0.754, leg_damping: 1.193, foot_damping: 0.754, friction: 1.193}
      - {thigh_damping: 1.193, leg_damping: 1.193, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 0.754, leg_damping: 0.754, foot_damping: 1.193, friction: 1.193}
      - {thigh_damping: 0.754, leg_damping: 0.754, foot_damping: 1.193, friction: 1.193}
      - {thigh_damping: 1.193, leg_damping: 0.754, foot_damping: 0.949, friction: 0.754}
      - {thigh_damping: 0.754, leg_damping: 0.949, foot_damping: 1.193, friction: 0.754}
      - {thigh_damping: 0.754, leg_damping: 1.193, foot_damping: 0.754, friction: 1.193}
      - {thigh_damping: 0.754, leg_damping: 0.754, foot_damping: 1.193, friction: 1.193}
      - {thigh_damping: 0.754, leg_damping: 1.193, foot_damping: 0.949, friction: 0.754}
      - {thigh_damping: 0.754, leg_damping: 0.754, foot_damping: 1.193, friction: 1.193}
      - {thigh_damping: 0.754, leg_damping: 0.949, foot_damping: 1.193, friction: 0.754}
  Random: {role: train}
