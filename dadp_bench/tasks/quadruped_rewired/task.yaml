# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 400
# The mean return of random actions on `IID`, and perfect tracking at every step.
bounds: [3.1, 400]
episodes: {quick: 2, standard: 4, paper: 20}
datasets:
  main: recovery
  expert: 8
  noisy: 8
  mini: 1
  recovery:
    episodes: 8
    noise: 0.2
    mistakes: {opening: [1, 5], rate: 0.04, length: [1, 5], share: 0.6}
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
  - {motor1: [-1, 1], motor2: [-1, 1], motor3: [-1, 1],
     cable1: [1, 3], cable2: [1, 3], cable3: [1, 3]}
  - {motor4: [-1, 1], motor5: [-1, 1], motor6: [-1, 1],
     cable4: [4, 6], cable5: [4, 6], cable6: [4, 6]}
  - {motor7: [-1, 1], motor8: [-1, 1], motor9: [-1, 1],
     cable7: [7, 9], cable8: [7, 9], cable9: [7, 9]}
  - {motor10: [-1, 1], motor11: [-1, 1], motor12: [-1, 1],
     cable10: [10, 12], cable11: [10, 12], cable12: [10, 12]}
# As measured for QuadrupedDamaged.
sound:
  trunk_mass: [0.07, 1000]
  hip_x: [0.005, 5]
  hip_y: [0.005, 5]
  leg_offset: [0.005, 1]
  thigh_length: [0.005, 0.5]
  calf_length: [0.005, 1.5]
  hip_mass: [0.01, 100]
  thigh_mass: [0.015, 100]
  calf_mass: [0.003, 100]
  hip_torque: [0.3, 10000]
  knee_torque: [0.5, 10000]
  friction: [0.01, 2]
  gravity: [0, 150]
  motor_strength: [0, 30]
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-70, 70]
  push: [0, 20]
  motors: [-20, 20]
  locks: [0, 1]
splits:
  IID: {role: train, draw: 250, seed: 1, episodes: {quick: 1, standard: 2, paper: 4}}
  Val: {role: tune, draw: 25, seed: 1}
  OOD: {role: test, draw: 50, seed: 1}
  Extrap: {role: test, draw: 50, seed: 1}
  Real: {role: test, draw: 30, seed: 1}
  Random: {role: train}
