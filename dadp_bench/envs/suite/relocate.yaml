horizon: 200
groups:
  - finger_scale: [0.125, 0.5]
columns: [finger_scale]
splits:
  # ODRL's easy and hard hands train, and its medium one tests.
  IID: [[0.5], [0.125]]
  Val: [[0.35]]
  OOD: [[0.25]]
  Extrap: [[0.75], [1.0]]
