# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 5
measured_on:
  definition: 8d04f6debd94c8f1
  trial: [20.4714, -0.497355, 1.362923]
splits:
  IID:
  - {random: 11.93, expert: 3886.82, expert_std: 12.94, expert_survival: 100.0}
  - {random: 16.64, expert: 3889.07, expert_std: 656.6, expert_survival: 88.0}
  - {random: 14.83, expert: 3885.36, expert_std: 11.39, expert_survival: 100.0}
  - {random: 22.62, expert: 4070.08, expert_std: 54.72, expert_survival: 100.0}
  - {random: 15.21, expert: 4135.21, expert_std: 55.82, expert_survival: 100.0}
  - {random: 16.32, expert: 3865.27, expert_std: 10.69, expert_survival: 100.0}
  - {random: 22.89, expert: 4145.26, expert_std: 18.68, expert_survival: 100.0}
  - {random: 15.53, expert: 3875.35, expert_std: 13.63, expert_survival: 100.0}
  - {random: 15.89, expert: 3946.79, expert_std: 11.91, expert_survival: 100.0}
  - {random: 18.59, expert: 4009.7, expert_std: 28.18, expert_survival: 100.0}
  - {random: 16.05, expert: 4054.45, expert_std: 25.01, expert_survival: 100.0}
  - {random: 13.58, expert: 3955.6, expert_std: 96.17, expert_survival: 98.0}
  - {random: 17.38, expert: 3773.93, expert_std: 849.51, expert_survival: 88.0}
  - {random: 17.69, expert: 4200.6, expert_std: 34.12, expert_survival: 100.0}
  - {random: 15.53, expert: 3962.04, expert_std: 14.25, expert_survival: 100.0}
  - {random: 19.3, expert: 3889.27, expert_std: 91.33, expert_survival: 100.0}
  - {random: 17.4, expert: 3911.52, expert_std: 39.33, expert_survival: 100.0}
  - {random: 14.6, expert: 4092.98, expert_std: 28.32, expert_survival: 100.0}
  - {random: 22.34, expert: 4001.24, expert_std: 10.16, expert_survival: 100.0}
  - {random: 14.26, expert: 4118.27, expert_std: 331.9, expert_survival: 98.0}
  - {random: 17.51, expert: 3972.09, expert_std: 14.95, expert_survival: 100.0}
  - {random: 17.54, expert: 3752.0, expert_std: 132.55, expert_survival: 100.0}
  - {random: 14.9, expert: 3937.66, expert_std: 11.97, expert_survival: 100.0}
  - {random: 16.32, expert: 3888.32, expert_std: 74.32, expert_survival: 100.0}
  - {random: 17.08, expert: 4195.83, expert_std: 46.43, expert_survival: 100.0}
  Val:
  - {random: 17.84, expert: 4092.28, expert_std: 23.06, expert_survival: 100.0}
  - {random: 20.3, expert: 3932.8, expert_std: 51.01, expert_survival: 100.0}
  - {random: 17.61, expert: 3973.25, expert_std: 10.45, expert_survival: 100.0}
  - {random: 15.33, expert: 3909.65, expert_std: 14.42, expert_survival: 100.0}
  - {random: 16.16, expert: 3939.08, expert_std: 15.51, expert_survival: 100.0}
  OOD:
  - {random: 19.18, expert: 3917.19, expert_std: 13.52, expert_survival: 100.0}
  - {random: 15.1, expert: 4134.75, expert_std: 39.63, expert_survival: 100.0}
  - {random: 16.43, expert: 3926.25, expert_std: 16.06, expert_survival: 100.0}
  - {random: 19.66, expert: 4011.9, expert_std: 29.9, expert_survival: 100.0}
  - {random: 17.64, expert: 3982.94, expert_std: 61.29, expert_survival: 96.0}
  - {random: 13.89, expert: 3898.99, expert_std: 12.46, expert_survival: 100.0}
  - {random: 17.64, expert: 3882.66, expert_std: 14.19, expert_survival: 100.0}
  - {random: 14.93, expert: 3964.42, expert_std: 22.26, expert_survival: 100.0}
  - {random: 14.13, expert: 4137.09, expert_std: 18.19, expert_survival: 100.0}
  - {random: 14.08, expert: 4009.82, expert_std: 16.33, expert_survival: 100.0}
  - {random: 18.01, expert: 3948.58, expert_std: 27.58, expert_survival: 100.0}
  - {random: 13.52, expert: 3996.48, expert_std: 21.91, expert_survival: 100.0}
  - {random: 19.8, expert: 4141.57, expert_std: 30.02, expert_survival: 100.0}
  - {random: 19.79, expert: 4245.96, expert_std: 22.1, expert_survival: 100.0}
  - {random: 15.72, expert: 3979.04, expert_std: 23.28, expert_survival: 100.0}
  Extrap:
  - {random: 20.49, expert: 4109.41, expert_std: 43.71, expert_survival: 100.0}
  - {random: 15.04, expert: 3364.16, expert_std: 58.41, expert_survival: 98.0}
  - {random: 19.03, expert: 3797.27, expert_std: 14.95, expert_survival: 100.0}
  - {random: 19.78, expert: 4002.73, expert_std: 22.28, expert_survival: 100.0}
  - {random: 15.81, expert: 3711.87, expert_std: 451.73, expert_survival: 96.0}
  - {random: 20.64, expert: 4078.45, expert_std: 15.33, expert_survival: 100.0}
  - {random: 16.72, expert: 4004.23, expert_std: 22.3, expert_survival: 100.0}
  - {random: 18.49, expert: 3840.39, expert_std: 11.09, expert_survival: 100.0}
  - {random: 14.12, expert: 3265.91, expert_std: 319.21, expert_survival: 96.0}
  - {random: 21.86, expert: 3951.83, expert_std: 13.45, expert_survival: 100.0}
  Switch:
  - {random: 0.0, expert: 2620.62, expert_std: 317.18, expert_survival: 96.0}
  - {random: 0.0, expert: 2480.69, expert_std: 791.68, expert_survival: 86.0}
  - {random: 0.0, expert: 2648.63, expert_std: 293.12, expert_survival: 98.0}
  - {random: 0.0, expert: 2688.9, expert_std: 319.0, expert_survival: 98.0}
  - {random: 0.0, expert: 2609.74, expert_std: 17.31, expert_survival: 100.0}
  - {random: 0.0, expert: 2524.63, expert_std: 38.68, expert_survival: 100.0}
  - {random: 0.0, expert: 2655.83, expert_std: 305.86, expert_survival: 98.0}
  - {random: 0.0, expert: 2725.06, expert_std: 18.96, expert_survival: 100.0}
  - {random: 0.0, expert: 2218.42, expert_std: 517.37, expert_survival: 78.0}
  - {random: 0.0, expert: 2721.14, expert_std: 24.05, expert_survival: 100.0}
  - {random: 0.0, expert: 2373.45, expert_std: 655.54, expert_survival: 80.0}
  - {random: 0.0, expert: 2523.58, expert_std: 373.1, expert_survival: 88.0}
  - {random: 0.0, expert: 2693.03, expert_std: 30.86, expert_survival: 100.0}
  - {random: 0.0, expert: 2696.27, expert_std: 19.2, expert_survival: 100.0}
  - {random: 0.0, expert: 2316.08, expert_std: 396.22, expert_survival: 82.0}
  - {random: 0.0, expert: 2545.25, expert_std: 291.19, expert_survival: 86.0}
  - {random: 0.0, expert: 2653.51, expert_std: 198.18, expert_survival: 96.0}
  - {random: 0.0, expert: 2486.67, expert_std: 404.64, expert_survival: 80.0}
  - {random: 0.0, expert: 2694.51, expert_std: 28.48, expert_survival: 100.0}
  Switch, no change:
  - {random: 0.0, expert: 2484.09, expert_std: 7.47, expert_survival: 100.0}
  - {random: 0.0, expert: 2397.05, expert_std: 757.22, expert_survival: 84.0}
  - {random: 0.0, expert: 2473.67, expert_std: 9.4, expert_survival: 100.0}
  - {random: 0.0, expert: 2595.01, expert_std: 300.43, expert_survival: 94.0}
  - {random: 0.0, expert: 2467.41, expert_std: 11.65, expert_survival: 100.0}
  - {random: 0.0, expert: 2464.27, expert_std: 8.44, expert_survival: 100.0}
  - {random: 0.0, expert: 2519.28, expert_std: 8.27, expert_survival: 100.0}
  - {random: 0.0, expert: 2553.78, expert_std: 19.09, expert_survival: 100.0}
  - {random: 0.0, expert: 2634.0, expert_std: 13.57, expert_survival: 100.0}
  - {random: 0.0, expert: 2568.5, expert_std: 41.28, expert_survival: 100.0}
  - {random: 0.0, expert: 2780.81, expert_std: 16.83, expert_survival: 100.0}
  - {random: 0.0, expert: 2530.34, expert_std: 11.32, expert_survival: 100.0}
  - {random: 0.0, expert: 2546.92, expert_std: 50.42, expert_survival: 100.0}
  - {random: 0.0, expert: 2538.54, expert_std: 32.08, expert_survival: 100.0}
  - {random: 0.0, expert: 2559.25, expert_std: 9.08, expert_survival: 100.0}
  - {random: 0.0, expert: 2543.12, expert_std: 12.83, expert_survival: 100.0}
  - {random: 0.0, expert: 2530.87, expert_std: 98.02, expert_survival: 98.0}
  - {random: 0.0, expert: 2512.51, expert_std: 9.9, expert_survival: 100.0}
  - {random: 0.0, expert: 2523.58, expert_std: 64.65, expert_survival: 100.0}
