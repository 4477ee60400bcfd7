# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 22
measured_on:
  definition: 78d5e11b2ab620db
  trial: [-60.62559, -2.331623, 8.417446]
splits:
  IID:
  - {random: -62.59, expert: 8439.82, expert_std: 19.99, expert_survival: 100.0}
  - {random: -31.5, expert: 8857.67, expert_std: 230.16, expert_survival: 100.0}
  - {random: -31.35, expert: 8336.74, expert_std: 20.77, expert_survival: 100.0}
  - {random: -30.31, expert: 7128.4, expert_std: 124.72, expert_survival: 100.0}
  - {random: 8.76, expert: 6874.1, expert_std: 40.07, expert_survival: 100.0}
  - {random: 11.94, expert: 7017.35, expert_std: 30.33, expert_survival: 100.0}
  - {random: 8.58, expert: 7330.14, expert_std: 31.89, expert_survival: 100.0}
  - {random: -61.82, expert: 9095.71, expert_std: 136.17, expert_survival: 100.0}
  - {random: -63.1, expert: 8812.32, expert_std: 35.19, expert_survival: 100.0}
  - {random: -62.17, expert: 7804.71, expert_std: 12.64, expert_survival: 100.0}
  - {random: -30.95, expert: 8640.85, expert_std: 19.89, expert_survival: 100.0}
  - {random: -31.94, expert: 7877.37, expert_std: 17.99, expert_survival: 100.0}
  - {random: -31.55, expert: 7081.31, expert_std: 19.65, expert_survival: 100.0}
  - {random: 8.99, expert: 5989.41, expert_std: 82.25, expert_survival: 100.0}
  - {random: 7.34, expert: 5758.88, expert_std: 20.43, expert_survival: 100.0}
  - {random: 8.38, expert: 6099.34, expert_std: 30.2, expert_survival: 100.0}
  - {random: -60.46, expert: 8714.54, expert_std: 30.64, expert_survival: 100.0}
  - {random: -62.88, expert: 8029.02, expert_std: 36.22, expert_survival: 100.0}
  - {random: -62.83, expert: 7051.67, expert_std: 23.2, expert_survival: 100.0}
  - {random: -33.78, expert: 7030.57, expert_std: 45.89, expert_survival: 100.0}
  - {random: -35.44, expert: 6967.61, expert_std: 48.64, expert_survival: 100.0}
  - {random: -32.37, expert: 6035.13, expert_std: 27.6, expert_survival: 100.0}
  - {random: 9.9, expert: 4995.3, expert_std: 82.79, expert_survival: 100.0}
  - {random: 12.17, expert: 4831.71, expert_std: 9.9, expert_survival: 100.0}
  - {random: 7.64, expert: 4487.51, expert_std: 528.2, expert_survival: 98.0}
  Val:
  - {random: -25.57, expert: 8193.3, expert_std: 26.32, expert_survival: 100.0}
  - {random: -44.46, expert: 8879.05, expert_std: 43.83, expert_survival: 100.0}
  - {random: -29.23, expert: 7928.86, expert_std: 31.29, expert_survival: 100.0}
  - {random: -59.55, expert: 8009.7, expert_std: 19.12, expert_survival: 100.0}
  - {random: -7.25, expert: 5001.49, expert_std: 36.67, expert_survival: 100.0}
  OOD:
  - {random: -36.99, expert: 7618.4, expert_std: 78.16, expert_survival: 100.0}
  - {random: -7.33, expert: 6937.61, expert_std: 53.33, expert_survival: 100.0}
  - {random: -62.24, expert: 8592.46, expert_std: 22.38, expert_survival: 100.0}
  - {random: -9.4, expert: 6360.82, expert_std: 43.34, expert_survival: 100.0}
  - {random: -21.65, expert: 5571.54, expert_std: 39.57, expert_survival: 100.0}
  - {random: -1.0, expert: 7055.83, expert_std: 20.32, expert_survival: 100.0}
  - {random: -61.32, expert: 9286.46, expert_std: 24.74, expert_survival: 100.0}
  - {random: 1.43, expert: 6456.01, expert_std: 57.74, expert_survival: 100.0}
  - {random: -54.73, expert: 7210.06, expert_std: 31.54, expert_survival: 100.0}
  - {random: -24.14, expert: 6494.02, expert_std: 29.11, expert_survival: 100.0}
  - {random: -37.51, expert: 7595.8, expert_std: 42.05, expert_survival: 100.0}
  - {random: -13.82, expert: 7276.8, expert_std: 11.58, expert_survival: 100.0}
  - {random: -47.58, expert: 8753.66, expert_std: 20.05, expert_survival: 100.0}
  - {random: -19.82, expert: 7584.82, expert_std: 36.23, expert_survival: 100.0}
  - {random: -44.14, expert: 8582.18, expert_std: 99.06, expert_survival: 100.0}
  Extrap:
  - {random: -33.34, expert: 8461.47, expert_std: 40.58, expert_survival: 100.0}
  - {random: -32.57, expert: 5895.58, expert_std: 12.47, expert_survival: 100.0}
  - {random: -29.05, expert: 8502.41, expert_std: 52.53, expert_survival: 100.0}
  - {random: -29.09, expert: 6300.18, expert_std: 42.81, expert_survival: 100.0}
  - {random: -73.19, expert: 8647.25, expert_std: 54.58, expert_survival: 100.0}
  - {random: 23.66, expert: 6100.74, expert_std: 76.31, expert_survival: 100.0}
  - {random: -32.32, expert: 7051.04, expert_std: 44.49, expert_survival: 100.0}
  - {random: 14.01, expert: 5260.69, expert_std: 36.18, expert_survival: 100.0}
  - {random: -14.61, expert: 6905.2, expert_std: 46.23, expert_survival: 100.0}
  - {random: -51.83, expert: 7373.75, expert_std: 34.76, expert_survival: 100.0}
  Switch:
  - {random: 0.0, expert: 6294.91, expert_std: 39.07, expert_survival: 100.0}
  - {random: 0.0, expert: 5832.98, expert_std: 48.21, expert_survival: 100.0}
  - {random: 0.0, expert: 5130.18, expert_std: 61.44, expert_survival: 100.0}
  - {random: 0.0, expert: 5095.91, expert_std: 64.53, expert_survival: 100.0}
  - {random: 0.0, expert: 4995.43, expert_std: 42.87, expert_survival: 100.0}
  - {random: 0.0, expert: 5875.43, expert_std: 62.43, expert_survival: 100.0}
  - {random: 0.0, expert: 5769.21, expert_std: 55.56, expert_survival: 100.0}
  - {random: 0.0, expert: 5657.96, expert_std: 39.77, expert_survival: 100.0}
  - {random: 0.0, expert: 6034.31, expert_std: 45.48, expert_survival: 100.0}
  - {random: 0.0, expert: 5643.14, expert_std: 29.58, expert_survival: 100.0}
  - {random: 0.0, expert: 5026.5, expert_std: 41.17, expert_survival: 100.0}
  - {random: 0.0, expert: 4327.64, expert_std: 622.32, expert_survival: 98.0}
  - {random: 0.0, expert: 4584.67, expert_std: 44.16, expert_survival: 100.0}
  - {random: 0.0, expert: 4789.57, expert_std: 79.02, expert_survival: 100.0}
  Switch, no change:
  - {random: 0.0, expert: 5874.61, expert_std: 33.51, expert_survival: 100.0}
  - {random: 0.0, expert: 5877.68, expert_std: 30.25, expert_survival: 100.0}
  - {random: 0.0, expert: 5871.0, expert_std: 31.23, expert_survival: 100.0}
  - {random: 0.0, expert: 5812.41, expert_std: 20.57, expert_survival: 100.0}
  - {random: 0.0, expert: 5068.87, expert_std: 24.85, expert_survival: 100.0}
  - {random: 0.0, expert: 6330.02, expert_std: 63.74, expert_survival: 100.0}
  - {random: 0.0, expert: 5728.55, expert_std: 51.55, expert_survival: 100.0}
  - {random: 0.0, expert: 4904.65, expert_std: 29.95, expert_survival: 100.0}
  - {random: 0.0, expert: 4200.1, expert_std: 26.61, expert_survival: 100.0}
  - {random: 0.0, expert: 4932.81, expert_std: 59.51, expert_survival: 100.0}
  - {random: 0.0, expert: 4998.62, expert_std: 52.07, expert_survival: 100.0}
  - {random: 0.0, expert: 2889.65, expert_std: 415.14, expert_survival: 98.0}
  - {random: 0.0, expert: 3296.94, expert_std: 18.31, expert_survival: 100.0}
  - {random: 0.0, expert: 3351.73, expert_std: 87.55, expert_survival: 100.0}
