# Written by `dadp-bench experts train`. Expert actions are deterministic.
episodes: 50
fixed: 0
measured_on:
  definition: d32a4ba13403b8cc
  trial: [-22.86896, 0.5299887, 3.416211]
splits:
  IID:
  - {random: -155.03, expert: 4859.43, expert_std: 34.73, expert_survival: 100.0}
  - {random: -198.86, expert: 4796.19, expert_std: 25.31, expert_survival: 100.0}
  - {random: -208.8, expert: 4976.75, expert_std: 25.1, expert_survival: 100.0}
  - {random: -221.26, expert: 4849.47, expert_std: 15.07, expert_survival: 100.0}
  - {random: -72.33, expert: 8540.15, expert_std: 144.26, expert_survival: 100.0}
  - {random: -223.09, expert: 4957.02, expert_std: 33.54, expert_survival: 100.0}
  - {random: -135.28, expert: 8116.3, expert_std: 115.73, expert_survival: 100.0}
  - {random: -143.07, expert: 5944.39, expert_std: 74.3, expert_survival: 100.0}
  - {random: -189.15, expert: 4494.22, expert_std: 35.33, expert_survival: 100.0}
  - {random: -246.66, expert: 4425.98, expert_std: 32.82, expert_survival: 100.0}
  - {random: 20.03, expert: 7228.4, expert_std: 86.4, expert_survival: 100.0}
  - {random: -247.8, expert: 4395.53, expert_std: 20.29, expert_survival: 100.0}
  - {random: -111.67, expert: 7340.18, expert_std: 90.59, expert_survival: 100.0}
  - {random: -83.48, expert: 6609.21, expert_std: 118.59, expert_survival: 100.0}
  - {random: -167.52, expert: 4293.25, expert_std: 28.04, expert_survival: 100.0}
  - {random: -216.85, expert: 4321.92, expert_std: 34.98, expert_survival: 100.0}
  - {random: -273.56, expert: 3942.56, expert_std: 25.39, expert_survival: 100.0}
  - {random: -55.89, expert: 5502.97, expert_std: 62.18, expert_survival: 100.0}
  - {random: -248.14, expert: 3879.33, expert_std: 37.34, expert_survival: 100.0}
  - {random: -166.46, expert: 5383.76, expert_std: 78.07, expert_survival: 100.0}
  - {random: -250.12, expert: 3840.14, expert_std: 28.59, expert_survival: 100.0}
  - {random: -271.14, expert: 3978.3, expert_std: 33.8, expert_survival: 100.0}
  - {random: -161.05, expert: 3723.87, expert_std: 19.37, expert_survival: 100.0}
  - {random: -198.89, expert: 3578.24, expert_std: 34.35, expert_survival: 100.0}
  - {random: -82.58, expert: 4394.36, expert_std: 53.28, expert_survival: 100.0}
  Val:
  - {random: 37.65, expert: 8109.07, expert_std: 116.2, expert_survival: 100.0}
  - {random: -222.89, expert: 4407.01, expert_std: 30.04, expert_survival: 100.0}
  - {random: -226.63, expert: 3938.16, expert_std: 29.79, expert_survival: 100.0}
  - {random: -206.05, expert: 4571.73, expert_std: 24.14, expert_survival: 100.0}
  - {random: -220.45, expert: 4261.92, expert_std: 39.76, expert_survival: 100.0}
  OOD:
  - {random: -202.62, expert: 4904.64, expert_std: 25.52, expert_survival: 100.0}
  - {random: -97.24, expert: 8352.62, expert_std: 133.61, expert_survival: 100.0}
  - {random: -211.2, expert: 5022.98, expert_std: 32.02, expert_survival: 100.0}
  - {random: -209.72, expert: 6540.41, expert_std: 52.06, expert_survival: 100.0}
  - {random: -224.37, expert: 4896.79, expert_std: 23.96, expert_survival: 100.0}
  - {random: -231.54, expert: 4056.91, expert_std: 29.36, expert_survival: 100.0}
  - {random: -231.52, expert: 4105.01, expert_std: 36.7, expert_survival: 100.0}
  - {random: -201.01, expert: 4735.59, expert_std: 30.61, expert_survival: 100.0}
  - {random: -172.77, expert: 6617.48, expert_std: 87.66, expert_survival: 100.0}
  - {random: -200.63, expert: 4230.17, expert_std: 34.37, expert_survival: 100.0}
  - {random: -210.79, expert: 4270.58, expert_std: 34.55, expert_survival: 100.0}
  - {random: -120.84, expert: 5709.16, expert_std: 152.32, expert_survival: 100.0}
  - {random: -166.96, expert: 3941.5, expert_std: 30.87, expert_survival: 100.0}
  - {random: -144.69, expert: 7292.22, expert_std: 129.92, expert_survival: 100.0}
  - {random: -216.85, expert: 4629.19, expert_std: 22.44, expert_survival: 100.0}
  Extrap:
  - {random: -237.64, expert: 4868.64, expert_std: 32.98, expert_survival: 100.0}
  - {random: -267.92, expert: 3386.61, expert_std: 22.16, expert_survival: 100.0}
  - {random: -180.88, expert: 4479.43, expert_std: 40.83, expert_survival: 100.0}
  - {random: -82.6, expert: 4191.38, expert_std: 29.97, expert_survival: 100.0}
  - {random: -198.54, expert: 4525.34, expert_std: 37.61, expert_survival: 100.0}
  - {random: -219.52, expert: 4347.69, expert_std: 33.12, expert_survival: 100.0}
  - {random: -136.59, expert: 6980.38, expert_std: 86.47, expert_survival: 100.0}
  - {random: -192.68, expert: 4566.8, expert_std: 34.87, expert_survival: 100.0}
  - {random: -210.05, expert: 4512.15, expert_std: 32.94, expert_survival: 100.0}
  - {random: -284.41, expert: 9500.13, expert_std: 128.64, expert_survival: 100.0}
