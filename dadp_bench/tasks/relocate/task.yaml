# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 200
episodes: {quick: 10, standard: 100, paper: 200}
datasets:
  expert: 1000
  noisy: 1000
  recovery:
    episodes: 800
    noise: 0.03
    mistakes: {opening: [1, 4], rate: 0.02, length: [1, 4]}
groups:
  - finger_scale: [0.125, 0.5]
# From `dadp-bench experts ranges --task Relocate --episodes 20`.
sound:
  finger_scale: [0.01, 3]
  friction: [0.02, 3]  # at 0.01 the ball flew off at 70 m/s; at 5 it sank 0.03 m into a surface
  mass_scale: [0.15, 100]  # at 0.07 the ball flew off at 30 m/s
  gravity: [0, 100]  # at 150 it sank 0.03 m into a surface
  motor_strength: [0, 3]  # at 7 a joint reached a speed of 412
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-50, 50]  # at -70 the ball flew off at 13 m/s; at 70 the ball flew off at 12 m/s
  push: [0, 50]  # at 100 it sank 0.20 m into a surface
  motors: [-7, 7]  # at -20 it sank 0.14 m into a surface; at 15 a joint reached a speed of 407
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
