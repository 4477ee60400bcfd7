# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 1000
datasets:
  expert: 300
  recovery:
    episodes: 50
    noise: 0.1
    mistakes: {opening: [1, 39], rate: 0.01, length: [1, 39]}
# The training ranges. A group's parameters share one level.
groups:
  - left_leg_mass: [2.991, 6.687]
  - torso_length: [0.299, 0.669]
    foot_length: [0.299, 0.669]
    thigh_length: [0.274, 0.512]
    knee_height: [0.274, 0.512]
  - friction: [1.316, 2.280]
# From `dadp-bench experts ranges --task Walker2d --episodes 6`.
sound:
  left_leg_mass: [0.5, 500]  # at 0.2 it sank 0.16 m into a surface
  torso_length: [0.005, 5]
  foot_length: [0.005, 5]
  thigh_length: [0.005, 5]
  knee_height: [0.15, 5]  # at 0.1 it cannot be built
  friction: [0.02, 3]  # at 5 it sank 0.31 m into a surface
  mass_scale: [0.01, 100]
  gravity: [0, 300]
  motor_strength: [0, 7]  # at 15 a joint reached a speed of 256
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-70, 70]
  push: [0, 100]
  motors: [-15, 15]  # at -30 a joint reached a speed of 253; at 30 a joint reached a speed of 333
  locks: [0, 1]
columns: [left_leg_mass, torso_length, foot_length, thigh_length, knee_height, friction]
splits:
  # The 27 points of three levels a group, less the first two, as in the paper.
  IID:
    role: train
    bodies:
      - [2.991, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [2.991, 0.447, 0.447, 0.374, 0.374, 1.316]
      - [2.991, 0.447, 0.447, 0.374, 0.374, 1.732]
      - [2.991, 0.447, 0.447, 0.374, 0.374, 2.280]
      - [2.991, 0.669, 0.669, 0.512, 0.512, 1.316]
      - [2.991, 0.669, 0.669, 0.512, 0.512, 1.732]
      - [2.991, 0.669, 0.669, 0.512, 0.512, 2.280]
      - [4.472, 0.299, 0.299, 0.274, 0.274, 1.316]
      - [4.472, 0.299, 0.299, 0.274, 0.274, 1.732]
      - [4.472, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [4.472, 0.447, 0.447, 0.374, 0.374, 1.316]
      - [4.472, 0.447, 0.447, 0.374, 0.374, 1.732]
      - [4.472, 0.447, 0.447, 0.374, 0.374, 2.280]
      - [4.472, 0.669, 0.669, 0.512, 0.512, 1.316]
      - [4.472, 0.669, 0.669, 0.512, 0.512, 1.732]
      - [4.472, 0.669, 0.669, 0.512, 0.512, 2.280]
      - [6.687, 0.299, 0.299, 0.274, 0.274, 1.316]
      - [6.687, 0.299, 0.299, 0.274, 0.274, 1.732]
      - [6.687, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [6.687, 0.447, 0.447, 0.374, 0.374, 1.316]
      - [6.687, 0.447, 0.447, 0.374, 0.374, 1.732]
      - [6.687, 0.447, 0.447, 0.374, 0.374, 2.280]
      - [6.687, 0.669, 0.669, 0.512, 0.512, 1.316]
      - [6.687, 0.669, 0.669, 0.512, 0.512, 1.732]
      - [6.687, 0.669, 0.669, 0.512, 0.512, 2.280]
  # A Latin hypercube over the groups' levels.
  Val:
    role: tune
    bodies:
      - [3.235, 0.489, 0.489, 0.401, 0.401, 1.801]
      - [4.161, 0.392, 0.392, 0.338, 0.338, 1.402]
      - [3.612, 0.454, 0.454, 0.379, 0.379, 1.923]
      - [5.668, 0.311, 0.311, 0.283, 0.283, 2.149]
      - [6.341, 0.589, 0.589, 0.464, 0.464, 1.586]
  # The paper's five, then a Latin hypercube of ten.
  OOD:
    role: test
    subsets: {"the paper's five": 5}
    bodies:
      - [5.680, 0.405, 0.405, 0.364, 0.364, 1.553]
      - [4.533, 0.516, 0.516, 0.464, 0.464, 1.320]
      - [4.603, 0.308, 0.308, 0.277, 0.277, 1.848]
      - [5.028, 0.512, 0.512, 0.461, 0.461, 1.599]
      - [6.568, 0.464, 0.464, 0.418, 0.418, 2.254]
      - [3.617, 0.604, 0.604, 0.473, 0.473, 2.038]
      - [5.246, 0.304, 0.304, 0.277, 0.277, 1.397]
      - [4.259, 0.631, 0.631, 0.489, 0.489, 1.349]
      - [5.723, 0.329, 0.329, 0.295, 0.295, 2.280]
      - [6.241, 0.483, 0.483, 0.398, 0.398, 1.758]
      - [5.613, 0.417, 0.417, 0.355, 0.355, 2.095]
      - [4.028, 0.550, 0.550, 0.440, 0.440, 1.729]
      - [3.478, 0.361, 0.361, 0.317, 0.317, 1.866]
      - [4.613, 0.509, 0.509, 0.414, 0.414, 1.469]
      - [2.996, 0.390, 0.390, 0.337, 0.337, 1.582]
  Extrap:
    role: test
    bodies:
      - [4.472, 0.447, 0.447, 0.374, 0.374, 0.900]  # slippery floor
      - [4.472, 0.447, 0.447, 0.374, 0.374, 3.000]  # grippy floor
      - [2.000, 0.447, 0.447, 0.374, 0.374, 1.732]  # light left leg
      - [8.500, 0.447, 0.447, 0.374, 0.374, 1.732]  # heavy left leg
      - [4.472, 0.250, 0.250, 0.240, 0.240, 1.732]  # small
      - [4.472, 0.750, 0.750, 0.560, 0.560, 1.732]  # large
      - [4.472, 0.447, 0.250, 0.374, 0.374, 1.732]  # short feet
      - [4.472, 0.550, 0.550, 0.560, 0.560, 1.732]  # long legs
      - [4.472, 0.800, 0.447, 0.374, 0.374, 1.732]  # long torso
      - [7.500, 0.350, 0.350, 0.310, 0.310, 1.100]  # heavy left leg, slippery floor
  # From one IID body to another of its size: the left leg's mass jumps between its lowest and its
  # highest level. Four more were tried and left out, since the expert that is told at once fell in
  # over a fifth of their episodes, and so set no reliable scale.
  Switch:
    role: test
    bodies:
      - [2.991, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [2.991, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [2.991, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [2.991, 0.447, 0.447, 0.374, 0.374, 1.732]
      - [2.991, 0.447, 0.447, 0.374, 0.374, 2.280]
      - [6.687, 0.299, 0.299, 0.274, 0.274, 1.316]
      - [6.687, 0.299, 0.299, 0.274, 0.274, 1.732]
      - [6.687, 0.299, 0.299, 0.274, 0.274, 2.280]
      - [6.687, 0.447, 0.447, 0.374, 0.374, 2.280]
      - [6.687, 0.447, 0.447, 0.374, 0.374, 1.732]
      - [6.687, 0.447, 0.447, 0.374, 0.374, 1.316]
      - [6.687, 0.669, 0.669, 0.512, 0.512, 2.280]
      - [6.687, 0.669, 0.669, 0.512, 0.512, 1.732]
      - [6.687, 0.669, 0.669, 0.512, 0.512, 1.316]
    switch_steps: [300, 500]
    switches:
      - {left_leg_mass: 6.687, friction: 1.316}
      - {left_leg_mass: 6.687, friction: 1.732}
      - {left_leg_mass: 6.687, friction: 2.280}
      - {left_leg_mass: 6.687, friction: 1.732}
      - {left_leg_mass: 6.687, friction: 1.316}
      - {left_leg_mass: 2.991, friction: 2.280}
      - {left_leg_mass: 2.991, friction: 2.280}
      - {left_leg_mass: 2.991, friction: 2.280}
      - {left_leg_mass: 2.991, friction: 1.316}
      - {left_leg_mass: 2.991, friction: 1.732}
      - {left_leg_mass: 2.991, friction: 2.280}
      - {left_leg_mass: 2.991, friction: 1.316}
      - {left_leg_mass: 2.991, friction: 1.732}
      - {left_leg_mass: 2.991, friction: 2.280}
  Random: {role: train}
