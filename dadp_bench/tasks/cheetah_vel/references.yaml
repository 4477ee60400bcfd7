# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 13
measured_on:
  definition: 2cfdb154a4c79d2f
  trial: [-13.16024, 1.241309, 3.226589]
splits:
  IID:
  - {random: -127.01, expert: -5.28, expert_std: 0.58, expert_survival: 100.0}
  - {random: -130.39, expert: -4.33, expert_std: 0.33, expert_survival: 100.0}
  - {random: -134.42, expert: -3.99, expert_std: 0.23, expert_survival: 100.0}
  - {random: -155.22, expert: -4.49, expert_std: 0.53, expert_survival: 100.0}
  - {random: -156.86, expert: -4.88, expert_std: 0.48, expert_survival: 100.0}
  - {random: -177.03, expert: -6.03, expert_std: 0.59, expert_survival: 100.0}
  - {random: -178.37, expert: -6.26, expert_std: 0.67, expert_survival: 100.0}
  - {random: -207.0, expert: -6.31, expert_std: 0.89, expert_survival: 100.0}
  - {random: -220.37, expert: -6.67, expert_std: 0.97, expert_survival: 100.0}
  - {random: -210.31, expert: -7.31, expert_std: 0.92, expert_survival: 100.0}
  - {random: -224.42, expert: -7.76, expert_std: 1.07, expert_survival: 100.0}
  - {random: -226.15, expert: -8.12, expert_std: 1.06, expert_survival: 100.0}
  - {random: -233.08, expert: -8.11, expert_std: 1.14, expert_survival: 100.0}
  - {random: -248.0, expert: -8.55, expert_std: 1.0, expert_survival: 100.0}
  - {random: -265.37, expert: -8.84, expert_std: 1.43, expert_survival: 100.0}
  - {random: -280.56, expert: -9.37, expert_std: 1.56, expert_survival: 100.0}
  - {random: -295.41, expert: -10.52, expert_std: 1.64, expert_survival: 100.0}
  - {random: -296.96, expert: -10.94, expert_std: 1.61, expert_survival: 100.0}
  - {random: -298.29, expert: -11.76, expert_std: 1.57, expert_survival: 100.0}
  - {random: -326.26, expert: -12.53, expert_std: 1.39, expert_survival: 100.0}
  - {random: -359.18, expert: -14.23, expert_std: 1.43, expert_survival: 100.0}
  - {random: -379.53, expert: -15.49, expert_std: 1.55, expert_survival: 100.0}
  - {random: -387.24, expert: -16.75, expert_std: 1.83, expert_survival: 100.0}
  - {random: -409.81, expert: -18.35, expert_std: 1.42, expert_survival: 100.0}
  - {random: -426.04, expert: -19.46, expert_std: 1.82, expert_survival: 100.0}
  - {random: -420.04, expert: -20.17, expert_std: 1.83, expert_survival: 100.0}
  - {random: -439.08, expert: -21.49, expert_std: 2.06, expert_survival: 100.0}
  - {random: -451.05, expert: -21.99, expert_std: 1.37, expert_survival: 100.0}
  - {random: -442.97, expert: -23.35, expert_std: 2.08, expert_survival: 100.0}
  - {random: -460.94, expert: -23.81, expert_std: 1.68, expert_survival: 100.0}
  - {random: -484.43, expert: -25.69, expert_std: 1.67, expert_survival: 100.0}
  - {random: -490.02, expert: -26.0, expert_std: 1.7, expert_survival: 100.0}
  - {random: -500.65, expert: -27.06, expert_std: 1.86, expert_survival: 100.0}
  - {random: -508.0, expert: -28.47, expert_std: 1.77, expert_survival: 100.0}
  - {random: -522.09, expert: -29.45, expert_std: 2.01, expert_survival: 100.0}
  - {random: -522.83, expert: -30.73, expert_std: 2.03, expert_survival: 100.0}
  - {random: -533.34, expert: -31.17, expert_std: 2.05, expert_survival: 100.0}
  - {random: -540.88, expert: -32.46, expert_std: 2.73, expert_survival: 100.0}
  - {random: -559.77, expert: -33.46, expert_std: 2.21, expert_survival: 100.0}
  - {random: -555.28, expert: -33.49, expert_std: 2.02, expert_survival: 100.0}
  - {random: -571.18, expert: -35.04, expert_std: 2.52, expert_survival: 100.0}
  - {random: -588.68, expert: -36.69, expert_std: 2.39, expert_survival: 100.0}
  - {random: -611.59, expert: -37.83, expert_std: 2.86, expert_survival: 100.0}
  - {random: -608.02, expert: -38.81, expert_std: 3.09, expert_survival: 100.0}
  - {random: -633.25, expert: -43.84, expert_std: 3.77, expert_survival: 100.0}
  Val:
  - {random: -149.4, expert: -4.28, expert_std: 0.53, expert_survival: 100.0}
  - {random: -285.08, expert: -9.73, expert_std: 1.12, expert_survival: 100.0}
  - {random: -335.13, expert: -12.94, expert_std: 1.76, expert_survival: 100.0}
  - {random: -462.03, expert: -24.75, expert_std: 1.94, expert_survival: 100.0}
  - {random: -627.06, expert: -41.4, expert_std: 2.25, expert_survival: 100.0}
  OOD:
  - {random: -138.95, expert: -3.89, expert_std: 0.28, expert_survival: 100.0}
  - {random: -138.74, expert: -4.06, expert_std: 0.34, expert_survival: 100.0}
  - {random: -141.17, expert: -4.13, expert_std: 0.44, expert_survival: 100.0}
  - {random: -161.39, expert: -5.59, expert_std: 0.66, expert_survival: 100.0}
  - {random: -169.46, expert: -5.79, expert_std: 0.69, expert_survival: 100.0}
  - {random: -188.92, expert: -6.67, expert_std: 0.71, expert_survival: 100.0}
  - {random: -188.31, expert: -6.64, expert_std: 0.71, expert_survival: 100.0}
  - {random: -260.17, expert: -8.66, expert_std: 1.08, expert_survival: 100.0}
  - {random: -329.85, expert: -11.83, expert_std: 1.31, expert_survival: 100.0}
  - {random: -341.46, expert: -13.65, expert_std: 1.55, expert_survival: 100.0}
  - {random: -354.16, expert: -14.21, expert_std: 1.64, expert_survival: 100.0}
  - {random: -367.07, expert: -14.93, expert_std: 1.78, expert_survival: 100.0}
  - {random: -394.42, expert: -17.77, expert_std: 1.76, expert_survival: 100.0}
  - {random: -592.64, expert: -37.52, expert_std: 2.63, expert_survival: 100.0}
  - {random: -619.57, expert: -40.65, expert_std: 2.47, expert_survival: 100.0}
