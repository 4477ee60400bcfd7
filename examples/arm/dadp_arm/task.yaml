horizon: 100
datasets: {expert: 200}
# The training ranges.
groups:
  - load: [0.3, 2.4]
  - forearm_length: [0.32, 0.48]
# From `dadp-bench experts ranges --task Arm`.
sound:
  load: [0.01, 20]
  forearm_length: [0.1, 1]
  gravity: [0, 300]
  motor_strength: [0, 10]
  action_delay: [0, 50]
columns: [load, forearm_length]
splits:
  IID:
    role: train
    bodies: [[0.3, 0.32], [0.3, 0.48], [0.9, 0.32], [0.9, 0.48], [2.4, 0.32], [2.4, 0.48]]
  Val:
    role: tune
    bodies: [[1.2, 0.4]]
  OOD:
    role: test
    bodies: [[0.5, 0.36], [1.6, 0.44], [2.0, 0.35]]
  Random: {role: train}
