# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 200
episodes: {quick: 10, standard: 100, paper: 200}
datasets:
  expert: 1000
  noisy: 1000
  recovery:
    episodes: 800
    noise: 0.05
    mistakes: {opening: [1, 39], rate: 0.01, length: [1, 39]}
groups:
  - finger_scale: [0.125, 0.5]
# From `dadp-bench experts ranges --task Door --episodes 20`.
sound:
  finger_scale: [0.01, 3]
  friction: [0.1, 7]  # at 0.05 a joint reached a speed of 636; at 15 it sank 0.10 m into a surface
  mass_scale: [0.05, 100]  # at 0.02 it sank 0.10 m into a surface
  gravity: [0, 100]  # at 150 it sank 0.03 m into a surface
  motor_strength: [0, 5]  # at 7 a joint reached a speed of 601
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-70, 70]
  push: [0, 3]  # at 7 it sank 0.03 m into a surface
  motors: [-5, 5]  # at -10 a joint reached a speed of 577; at 10 a joint reached a speed of 529
  locks: [0, 1]
columns: [finger_scale]
splits:
  # ODRL's easy and hard hands train, and its medium one tests.
  IID:
    role: train
    bodies: [[0.5], [0.125]]
  Val:
    role: tune
    bodies: [[0.35]]
  OOD:
    role: test
    bodies: [[0.25]]
  Extrap:
    role: test
    bodies: [[0.75], [1.0]]
  Random: {role: train}
