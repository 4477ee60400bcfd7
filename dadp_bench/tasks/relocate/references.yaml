# Written by `dadp-bench experts train`. Expert actions are deterministic.
episodes: 200
fixed: 1
measured_on:
  definition: 06f659a0dcc5472d
  trial: [-0.2842757, 0.2807709, 0.4633415]
splits:
  IID:
  - {random: -6.47, expert: 3991.02, expert_std: 951.39, expert_survival: 100.0}
  - {random: -6.29, expert: 3839.93, expert_std: 1221.48, expert_survival: 100.0}
  Val:
  - {random: -5.98, expert: 3945.92, expert_std: 1062.61, expert_survival: 100.0}
  OOD:
  - {random: -5.66, expert: 3950.66, expert_std: 1003.9, expert_survival: 100.0}
  Extrap:
  - {random: -5.88, expert: 4130.63, expert_std: 539.93, expert_survival: 100.0}
  - {random: -6.15, expert: 3925.12, expert_std: 766.16, expert_survival: 100.0}
