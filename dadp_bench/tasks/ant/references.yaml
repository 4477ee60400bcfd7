# Written by `dadp-bench experts train`. Expert actions are deterministic.
episodes: 50
fixed: 3
measured_on:
  definition: 0da89b65adb1992c
  trial: [-5.02561, 0.4337602, 2.680188]
splits:
  IID:
  - {random: -242.84, expert: 2901.88, expert_std: 141.59, expert_survival: 100.0}
  - {random: -239.09, expert: 3105.72, expert_std: 63.09, expert_survival: 100.0}
  - {random: -207.79, expert: 3476.32, expert_std: 77.28, expert_survival: 100.0}
  - {random: -244.89, expert: 3055.64, expert_std: 429.22, expert_survival: 100.0}
  - {random: -103.79, expert: 3795.76, expert_std: 541.87, expert_survival: 96.0}
  - {random: -113.47, expert: 3351.49, expert_std: 661.58, expert_survival: 92.0}
  - {random: -61.47, expert: 3668.86, expert_std: 518.22, expert_survival: 92.0}
  - {random: -97.9, expert: 4024.6, expert_std: 557.12, expert_survival: 98.0}
  - {random: -112.75, expert: 3387.93, expert_std: 562.18, expert_survival: 94.0}
  - {random: -93.91, expert: 4354.44, expert_std: 91.41, expert_survival: 100.0}
  - {random: -207.51, expert: 3134.64, expert_std: 508.72, expert_survival: 98.0}
  - {random: -142.44, expert: 3232.76, expert_std: 419.56, expert_survival: 100.0}
  - {random: -100.98, expert: 3435.35, expert_std: 64.75, expert_survival: 100.0}
  - {random: -50.15, expert: 3856.15, expert_std: 554.4, expert_survival: 98.0}
  - {random: -31.26, expert: 4004.55, expert_std: 47.71, expert_survival: 100.0}
  - {random: -91.32, expert: 3321.65, expert_std: 681.9, expert_survival: 96.0}
  - {random: -107.02, expert: 3712.76, expert_std: 300.51, expert_survival: 100.0}
  - {random: -98.9, expert: 3931.73, expert_std: 793.89, expert_survival: 96.0}
  - {random: -143.57, expert: 3218.7, expert_std: 923.44, expert_survival: 96.0}
  - {random: -81.71, expert: 4119.81, expert_std: 86.47, expert_survival: 100.0}
  - {random: -94.6, expert: 4962.73, expert_std: 88.24, expert_survival: 100.0}
  - {random: -48.8, expert: 4145.04, expert_std: 96.77, expert_survival: 100.0}
  - {random: -33.78, expert: 4309.62, expert_std: 68.83, expert_survival: 100.0}
  - {random: -67.44, expert: 3669.0, expert_std: 1121.12, expert_survival: 94.0}
  - {random: -50.5, expert: 4881.65, expert_std: 687.73, expert_survival: 98.0}
  Val:
  - {random: -223.86, expert: 3075.36, expert_std: 106.28, expert_survival: 100.0}
  - {random: -45.1, expert: 4190.59, expert_std: 1398.94, expert_survival: 90.0}
  - {random: -84.18, expert: 3820.01, expert_std: 80.64, expert_survival: 100.0}
  - {random: -130.06, expert: 3537.93, expert_std: 57.61, expert_survival: 100.0}
  - {random: -105.05, expert: 3638.87, expert_std: 92.07, expert_survival: 100.0}
  OOD:
  - {random: -106.12, expert: 3158.22, expert_std: 829.32, expert_survival: 96.0}
  - {random: -100.38, expert: 3220.33, expert_std: 351.12, expert_survival: 100.0}
  - {random: -116.51, expert: 3890.35, expert_std: 86.64, expert_survival: 100.0}
  - {random: -54.42, expert: 4112.0, expert_std: 60.51, expert_survival: 100.0}
  - {random: -32.44, expert: 4778.46, expert_std: 92.17, expert_survival: 100.0}
  - {random: -54.35, expert: 4102.34, expert_std: 93.1, expert_survival: 98.0}
  - {random: -90.09, expert: 3748.29, expert_std: 542.36, expert_survival: 98.0}
  - {random: -131.18, expert: 3827.68, expert_std: 73.24, expert_survival: 100.0}
  - {random: -99.91, expert: 3533.27, expert_std: 393.1, expert_survival: 96.0}
  - {random: -130.39, expert: 3557.42, expert_std: 1172.95, expert_survival: 94.0}
  - {random: -77.67, expert: 4257.44, expert_std: 88.07, expert_survival: 100.0}
  - {random: -89.1, expert: 3462.25, expert_std: 158.88, expert_survival: 100.0}
  - {random: -120.41, expert: 3347.59, expert_std: 433.36, expert_survival: 100.0}
  - {random: -104.89, expert: 3475.24, expert_std: 436.75, expert_survival: 100.0}
  - {random: -158.01, expert: 3526.62, expert_std: 508.33, expert_survival: 98.0}
  Extrap:
  - {random: -194.2, expert: 3500.9, expert_std: 241.87, expert_survival: 100.0}
  - {random: -133.18, expert: 3283.52, expert_std: 833.86, expert_survival: 94.0}
  - {random: -161.27, expert: 3122.54, expert_std: 153.91, expert_survival: 100.0}
  - {random: -166.54, expert: 3269.37, expert_std: 336.64, expert_survival: 98.0}
  - {random: -55.07, expert: 3878.82, expert_std: 502.1, expert_survival: 96.0}
  - {random: -67.1, expert: 4593.34, expert_std: 76.58, expert_survival: 100.0}
  - {random: -74.48, expert: 3646.96, expert_std: 657.25, expert_survival: 98.0}
  - {random: -47.14, expert: 3557.43, expert_std: 1315.28, expert_survival: 86.0}
  - {random: -315.13, expert: 2786.73, expert_std: 1030.54, expert_survival: 98.0}
  - {random: -32.59, expert: 5672.45, expert_std: 637.86, expert_survival: 94.0}
