# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 200
datasets:
  main: medium
  medium: 100
  noise: 0.1
  recovery:
    episodes: 600
    noise: 0.1
    mistakes: {opening: [1, 20], rate: 0.02, length: [1, 20], share: 1}
groups:
  - direction: [-1, 1]
# From `dadp-bench experts ranges --task CheetahDir --episodes 6`.
sound:
  gravity: [0, 300]
  motor_strength: [0, 3]  # at 7 it diverged at step 137
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-50, 15]  # at -70 a joint reached a speed of 77; at 30 it sank 0.05 m into a surface
  push: [0, 15]  # at 30 a joint reached a speed of 84
  motors: [-7, 7]  # at -15 it sank 0.47 m into a surface; at 15 it diverged at step 135
  locks: [0, 1]
columns: [direction]
# There are only two tasks, so Val and OOD repeat IID.
splits:
  IID:
    role: train
    bodies:
      - [1]
      - [-1]
  Val:
    role: tune
    bodies:
      - [1]
      - [-1]
  OOD:
    role: test
    bodies:
      - [1]
      - [-1]
  Random: {role: train}
