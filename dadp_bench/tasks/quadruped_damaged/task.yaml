# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 400
# The mean return of random actions on `IID`, and perfect tracking at every step.
bounds: [3.3, 400]
episodes: {quick: 2, standard: 4, paper: 20}
datasets:
  main: recovery
  expert: 8
  noisy: 8
  mini: 1
  recovery:
    episodes: 8
    noise: 0.15
    mistakes: {opening: [1, 12], rate: 0.03, length: [1, 12], share: 1}
# The task's code draws within these ranges, so that a large robot is also heavy and strong.
groups:
  - trunk_mass: [3.2, 14]
    hip_x: [0.13, 0.29]
    hip_y: [0.038, 0.062]
    leg_offset: [0.068, 0.11]
    thigh_length: [0.15, 0.31]
    calf_length: [0.15, 0.31]
    hip_mass: [0.38, 1.5]
    thigh_mass: [0.55, 2.1]
    calf_mass: [0.12, 0.47]
    hip_torque: [14, 56]
    knee_torque: [20, 75]
    friction: [0.5, 1.25]
  - motors: [-1, 1]
    locks: [0, 1]
# From `dadp-bench experts ranges --task QuadrupedDamaged --episodes 6`.
sound:
  trunk_mass: [0.07, 1000]
  hip_x: [0.005, 5]
  hip_y: [0.005, 5]
  leg_offset: [0.005, 1]  # at 1.5 it sank 0.04 m into a surface
  thigh_length: [0.005, 0.5]  # at 1 it sank 0.04 m into a surface
  calf_length: [0.005, 1.5]  # at 2 it sank 0.03 m into a surface
  hip_mass: [0.01, 100]
  thigh_mass: [0.015, 100]
  calf_mass: [0.003, 100]
  hip_torque: [0.3, 10000]
  knee_torque: [0.5, 10000]
  friction: [0.01, 2]  # at 3 it sank 0.09 m into a surface
  gravity: [0, 150]  # at 200 it sank 0.04 m into a surface
  motor_strength: [0, 30]  # at 50 a joint reached a speed of 365
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-70, 70]
  push: [0, 20]  # at 50 a joint reached a speed of 94
  motors: [-20, 20]  # at -50 a joint reached a speed of 246; at 50 a joint reached a speed of 252
  locks: [0, 1]
splits:
  IID: {role: train, draw: 250, episodes: {quick: 1, standard: 2, paper: 4}}
  Val: {role: tune, draw: 25}
  OOD: {role: test, draw: 50}
  Extrap: {role: test, draw: 50}
  Real: {role: test, draw: 30}
  Random: {role: train}
