# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 7
measured_on:
  definition: 49ae6c33781bc400
  trial: [-17.57895, 0.9677265, 3.903354]
splits:
  IID:
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  Val:
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  OOD:
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  Switch:
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  Switch, no change:
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
  - {random: -110.79, expert: 3047.86, expert_std: 23.62, expert_survival: 100.0}
