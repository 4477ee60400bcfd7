# Written by `dadp-bench experts train`. Expert actions are deterministic.
episodes: 200
fixed: 1
measured_on:
  definition: 06f659a0dcc5472d
  trial: [-5.837521, 0.2872788, 0.5349732]
splits:
  IID:
  - {random: -56.43, expert: 3219.28, expert_std: 122.94, expert_survival: 100.0}
  - {random: -56.28, expert: 3205.99, expert_std: 269.54, expert_survival: 100.0}
  Val:
  - {random: -56.3, expert: 3217.48, expert_std: 204.2, expert_survival: 100.0}
  OOD:
  - {random: -56.31, expert: 3239.82, expert_std: 67.52, expert_survival: 100.0}
  Extrap:
  - {random: -56.54, expert: 3226.71, expert_std: 48.57, expert_survival: 100.0}
  - {random: -56.51, expert: 3139.55, expert_std: 95.6, expert_survival: 100.0}
