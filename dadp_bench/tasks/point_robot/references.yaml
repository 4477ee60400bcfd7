# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 37
measured_on:
  definition: e9a447698ed2f56d
  trial: [-7.254606, 0.1467275, 0.2478981]
splits:
  IID:
  - {random: -11.16, expert: -0.97, expert_std: 0.0, expert_survival: 100.0}
  - {random: -26.87, expert: -5.8, expert_std: 0.0, expert_survival: 100.0}
  - {random: -21.18, expert: -3.6, expert_std: 0.0, expert_survival: 100.0}
  - {random: -9.97, expert: -0.91, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.83, expert: -3.45, expert_std: 0.0, expert_survival: 100.0}
  - {random: -22.73, expert: -4.98, expert_std: 0.0, expert_survival: 100.0}
  - {random: -24.2, expert: -4.67, expert_std: 0.0, expert_survival: 100.0}
  - {random: -16.21, expert: -2.11, expert_std: 0.0, expert_survival: 100.0}
  - {random: -15.15, expert: -2.4, expert_std: 0.0, expert_survival: 100.0}
  - {random: -9.98, expert: -0.69, expert_std: 0.0, expert_survival: 100.0}
  - {random: -24.86, expert: -4.88, expert_std: 0.0, expert_survival: 100.0}
  - {random: -9.43, expert: -0.61, expert_std: 0.0, expert_survival: 100.0}
  - {random: -7.84, expert: -0.29, expert_std: 0.0, expert_survival: 100.0}
  - {random: -27.56, expert: -6.23, expert_std: 0.0, expert_survival: 100.0}
  - {random: -9.98, expert: -0.71, expert_std: 0.0, expert_survival: 100.0}
  - {random: -9.8, expert: -0.66, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.09, expert: -2.59, expert_std: 0.0, expert_survival: 100.0}
  - {random: -8.23, expert: -0.62, expert_std: 0.0, expert_survival: 100.0}
  - {random: -15.48, expert: -2.74, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.65, expert: -3.46, expert_std: 0.0, expert_survival: 100.0}
  - {random: -8.67, expert: -0.54, expert_std: 0.0, expert_survival: 100.0}
  - {random: -8.75, expert: -0.47, expert_std: 0.0, expert_survival: 100.0}
  - {random: -16.26, expert: -2.77, expert_std: 0.0, expert_survival: 100.0}
  - {random: -12.8, expert: -1.34, expert_std: 0.0, expert_survival: 100.0}
  - {random: -21.77, expert: -3.77, expert_std: 0.0, expert_survival: 100.0}
  - {random: -16.39, expert: -1.89, expert_std: 0.0, expert_survival: 100.0}
  - {random: -23.69, expert: -4.43, expert_std: 0.0, expert_survival: 100.0}
  - {random: -15.61, expert: -2.24, expert_std: 0.0, expert_survival: 100.0}
  - {random: -12.63, expert: -1.56, expert_std: 0.0, expert_survival: 100.0}
  - {random: -20.86, expert: -3.93, expert_std: 0.0, expert_survival: 100.0}
  - {random: -13.14, expert: -1.61, expert_std: 0.0, expert_survival: 100.0}
  - {random: -16.86, expert: -3.06, expert_std: 0.0, expert_survival: 100.0}
  - {random: -11.87, expert: -0.85, expert_std: 0.0, expert_survival: 100.0}
  - {random: -22.34, expert: -4.0, expert_std: 0.0, expert_survival: 100.0}
  - {random: -17.29, expert: -2.84, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.89, expert: -3.33, expert_std: 0.0, expert_survival: 100.0}
  - {random: -19.23, expert: -3.77, expert_std: 0.0, expert_survival: 100.0}
  - {random: -4.94, expert: -0.14, expert_std: 0.0, expert_survival: 100.0}
  - {random: -21.54, expert: -4.52, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.77, expert: -3.69, expert_std: 0.0, expert_survival: 100.0}
  - {random: -10.96, expert: -1.15, expert_std: 0.0, expert_survival: 100.0}
  - {random: -11.69, expert: -1.41, expert_std: 0.0, expert_survival: 100.0}
  - {random: -10.96, expert: -0.96, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.99, expert: -3.53, expert_std: 0.0, expert_survival: 100.0}
  - {random: -17.58, expert: -2.87, expert_std: 0.0, expert_survival: 100.0}
  Val:
  - {random: -25.34, expert: -5.24, expert_std: 0.0, expert_survival: 100.0}
  - {random: -25.08, expert: -5.04, expert_std: 0.0, expert_survival: 100.0}
  - {random: -26.81, expert: -5.73, expert_std: 0.0, expert_survival: 100.0}
  - {random: -23.97, expert: -4.76, expert_std: 0.0, expert_survival: 100.0}
  - {random: -20.17, expert: -3.35, expert_std: 0.0, expert_survival: 100.0}
  OOD:
  - {random: -11.49, expert: -1.24, expert_std: 0.0, expert_survival: 100.0}
  - {random: -21.5, expert: -3.69, expert_std: 0.0, expert_survival: 100.0}
  - {random: -9.78, expert: -0.93, expert_std: 0.0, expert_survival: 100.0}
  - {random: -18.53, expert: -3.38, expert_std: 0.0, expert_survival: 100.0}
  - {random: -20.58, expert: -4.03, expert_std: 0.0, expert_survival: 100.0}
  - {random: -20.04, expert: -4.09, expert_std: 0.0, expert_survival: 100.0}
  - {random: -21.27, expert: -4.43, expert_std: 0.0, expert_survival: 100.0}
  - {random: -10.62, expert: -1.16, expert_std: 0.0, expert_survival: 100.0}
  - {random: -25.28, expert: -4.83, expert_std: 0.0, expert_survival: 100.0}
  - {random: -21.79, expert: -4.06, expert_std: 0.0, expert_survival: 100.0}
  - {random: -7.53, expert: -0.39, expert_std: 0.0, expert_survival: 100.0}
  - {random: -19.8, expert: -4.0, expert_std: 0.0, expert_survival: 100.0}
  - {random: -14.25, expert: -1.54, expert_std: 0.0, expert_survival: 100.0}
  - {random: -19.18, expert: -3.1, expert_std: 0.0, expert_survival: 100.0}
  - {random: -17.64, expert: -2.69, expert_std: 0.0, expert_survival: 100.0}
