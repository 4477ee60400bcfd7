# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 14
measured_on:
  definition: 60e1eee293b9c6c3
  trial: [-4.103079, 0.08261436, 2.707827]
splits:
  IID:
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  Val:
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  OOD:
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  Switch:
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  Switch, no change:
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
  - {random: -23.94, expert: 2271.24, expert_std: 523.81, expert_survival: 95.0}
