# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 1
measured_on:
  definition: 3045127437a5b9e9
  trial: [-0.759835, 1.241309, 3.226589]
splits:
  IID:
  - {random: -44.13, expert: 1480.76, expert_std: 39.43, expert_survival: 100.0}
  - {random: -1.92, expert: 1370.83, expert_std: 44.0, expert_survival: 100.0}
  Val:
  - {random: -36.97, expert: 1471.29, expert_std: 45.09, expert_survival: 100.0}
  - {random: -5.53, expert: 1370.8, expert_std: 41.72, expert_survival: 100.0}
  OOD:
  - {random: -37.69, expert: 1472.95, expert_std: 41.61, expert_survival: 100.0}
  - {random: -2.19, expert: 1362.4, expert_std: 36.36, expert_survival: 100.0}
