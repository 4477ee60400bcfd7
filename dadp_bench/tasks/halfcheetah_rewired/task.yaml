# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 1000
datasets:
  main: recovery
  expert: 20
  noisy: 20
  recovery:
    episodes: 20
    noise: 0.1
    mistakes: {opening: [1, 4], rate: 0.04, length: [1, 3], share: 0.6}
groups:
  - motor1: [-1, 1]
  - motor2: [-1, 1]
  - motor3: [-1, 1]
  - motor4: [-1, 1]
  - motor5: [-1, 1]
  - motor6: [-1, 1]
# As measured for HalfCheetah.
sound:
  gravity: [0, 300]
  motor_strength: [0, 2]
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-20, 20]
  push: [0, 3]
  locks: [0, 1]
columns: [motor1, motor2, motor3, motor4, motor5, motor6]
# Drawn at random, so that no two splits share a wiring and each motor is reversed in half of each.
splits:
  IID:
    role: train
    bodies:
      - [ 1,  1,  1,  1,  1,  1]
      - [ 1,  1,  1,  1, -1, -1]
      - [ 1,  1,  1, -1,  1,  1]
      - [ 1,  1,  1, -1, -1, -1]
      - [ 1,  1, -1,  1,  1, -1]
      - [ 1,  1, -1, -1,  1, -1]
      - [ 1,  1, -1, -1, -1,  1]
      - [ 1,  1, -1, -1, -1, -1]
      - [ 1, -1,  1,  1,  1,  1]
      - [ 1, -1,  1, -1, -1,  1]
      - [ 1, -1, -1, -1,  1,  1]
      - [ 1, -1, -1, -1,  1, -1]
      - [ 1, -1, -1, -1, -1,  1]
      - [-1,  1,  1,  1,  1,  1]
      - [-1,  1,  1,  1, -1,  1]
      - [-1,  1, -1,  1, -1, -1]
      - [-1,  1, -1, -1,  1, -1]
      - [-1, -1,  1,  1,  1,  1]
      - [-1, -1,  1,  1, -1, -1]
      - [-1, -1,  1, -1,  1, -1]
      - [-1, -1,  1, -1, -1,  1]
      - [-1, -1, -1,  1,  1,  1]
      - [-1, -1, -1,  1,  1, -1]
      - [-1, -1, -1,  1, -1, -1]
      - [-1, -1, -1, -1, -1,  1]
  Val:
    role: tune
    bodies:
      - [ 1,  1,  1, -1,  1, -1]
      - [ 1, -1,  1, -1,  1,  1]
      - [ 1, -1, -1,  1, -1, -1]
      - [-1,  1, -1, -1, -1, -1]
      - [-1, -1,  1,  1, -1,  1]
  OOD:
    role: test
    bodies: &unseen
      - [ 1,  1,  1,  1, -1,  1]
      - [ 1,  1, -1,  1, -1,  1]
      - [ 1, -1,  1,  1, -1, -1]
      - [ 1, -1,  1, -1, -1, -1]
      - [ 1, -1, -1,  1,  1,  1]
      - [ 1, -1, -1,  1,  1, -1]
      - [ 1, -1, -1,  1, -1,  1]
      - [ 1, -1, -1, -1, -1, -1]
      - [-1,  1,  1, -1,  1,  1]
      - [-1,  1,  1, -1, -1, -1]
      - [-1,  1, -1,  1,  1,  1]
      - [-1,  1, -1,  1,  1, -1]
      - [-1,  1, -1, -1,  1,  1]
      - [-1, -1,  1, -1,  1,  1]
      - [-1, -1,  1, -1, -1, -1]
  # No flip leads to a wiring of IID or Val.
  Switch:
    role: test
    bodies: *unseen
    switch_steps: [300, 500]
    switches:
      - {motor2: -1}
      - {motor3: 1}
      - {motor4: -1}
      - {motor5: 1}
      - {motor6: -1}
      - {motor3: 1}
      - {motor1: -1}
      - {motor1: -1}
      - {motor6: -1}
      - {motor5: 1}
      - {motor1: 1}
      - {motor3: 1}
      - {motor4: 1}
      - {motor2: 1}
      - {motor2: 1}
  Random: {role: train}
