# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 200
episodes: {quick: 10, standard: 100, paper: 200}
datasets: {expert: 1000, noisy: 1000}
groups:
  - finger_scale: [0.125, 0.5]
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
