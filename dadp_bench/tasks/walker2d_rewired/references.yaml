# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 12
measured_on:
  definition: 49ae6c33781bc400
  trial: [-21.1807, -2.029672, 6.065123]
splits:
  IID:
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  Val:
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  OOD:
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  Switch:
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  Switch, no change:
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
  - {random: 0.0, expert: 5491.54, expert_std: 21.15, expert_survival: 100.0}
