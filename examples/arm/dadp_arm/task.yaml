horizon: 100
datasets: {expert: 200}
# The training ranges.
groups:
  - load: [0.3, 2.4]
  - forearm_length: [0.32, 0.48]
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
