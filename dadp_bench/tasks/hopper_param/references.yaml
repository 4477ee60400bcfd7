# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 20
measured_on:
  definition: 2266172fab906394
  trial: [19.92808, -0.4755893, 1.759874]
splits:
  IID:
  - {random: 176.77, expert: 473.13, expert_std: 17.14, expert_survival: 100.0}
  - {random: 170.6, expert: 469.81, expert_std: 3.91, expert_survival: 100.0}
  - {random: 190.52, expert: 328.12, expert_std: 1.14, expert_survival: 100.0}
  - {random: 161.89, expert: 569.89, expert_std: 2.87, expert_survival: 100.0}
  - {random: 164.16, expert: 752.81, expert_std: 8.4, expert_survival: 100.0}
  - {random: 176.03, expert: 505.86, expert_std: 21.23, expert_survival: 100.0}
  - {random: 166.02, expert: 493.53, expert_std: 18.01, expert_survival: 100.0}
  - {random: 193.25, expert: 642.97, expert_std: 24.94, expert_survival: 100.0}
  - {random: 189.03, expert: 576.11, expert_std: 67.46, expert_survival: 100.0}
  - {random: 222.81, expert: 671.7, expert_std: 70.91, expert_survival: 100.0}
  - {random: 197.05, expert: 518.25, expert_std: 7.31, expert_survival: 100.0}
  - {random: 170.46, expert: 535.78, expert_std: 15.33, expert_survival: 100.0}
  - {random: 232.5, expert: 424.36, expert_std: 6.44, expert_survival: 100.0}
  - {random: 186.33, expert: 672.15, expert_std: 18.98, expert_survival: 100.0}
  - {random: 169.51, expert: 700.75, expert_std: 28.06, expert_survival: 100.0}
  - {random: 180.93, expert: 684.86, expert_std: 33.15, expert_survival: 100.0}
  - {random: 182.31, expert: 709.96, expert_std: 19.1, expert_survival: 100.0}
  - {random: 171.84, expert: 558.67, expert_std: 19.51, expert_survival: 100.0}
  - {random: 175.33, expert: 738.51, expert_std: 59.14, expert_survival: 100.0}
  - {random: 164.74, expert: 541.58, expert_std: 4.78, expert_survival: 100.0}
  - {random: 176.81, expert: 634.62, expert_std: 8.65, expert_survival: 100.0}
  - {random: 199.75, expert: 715.5, expert_std: 31.84, expert_survival: 100.0}
  - {random: 196.32, expert: 417.3, expert_std: 29.17, expert_survival: 100.0}
  - {random: 185.98, expert: 671.83, expert_std: 16.44, expert_survival: 100.0}
  - {random: 169.34, expert: 588.16, expert_std: 7.66, expert_survival: 100.0}
  - {random: 164.57, expert: 590.9, expert_std: 29.45, expert_survival: 100.0}
  - {random: 173.8, expert: 508.1, expert_std: 24.31, expert_survival: 100.0}
  - {random: 192.01, expert: 655.89, expert_std: 41.21, expert_survival: 100.0}
  - {random: 221.27, expert: 290.74, expert_std: 0.45, expert_survival: 100.0}
  - {random: 188.22, expert: 548.7, expert_std: 8.17, expert_survival: 100.0}
  - {random: 225.99, expert: 472.5, expert_std: 14.0, expert_survival: 100.0}
  - {random: 189.09, expert: 604.82, expert_std: 13.68, expert_survival: 100.0}
  - {random: 183.17, expert: 506.36, expert_std: 1.2, expert_survival: 100.0}
  - {random: 174.6, expert: 460.3, expert_std: 10.98, expert_survival: 100.0}
  - {random: 182.87, expert: 626.2, expert_std: 33.2, expert_survival: 100.0}
  - {random: 172.83, expert: 412.46, expert_std: 87.39, expert_survival: 100.0}
  - {random: 174.07, expert: 624.36, expert_std: 38.93, expert_survival: 100.0}
  - {random: 174.84, expert: 592.3, expert_std: 6.86, expert_survival: 100.0}
  - {random: 184.53, expert: 577.12, expert_std: 13.32, expert_survival: 100.0}
  - {random: 190.6, expert: 728.56, expert_std: 51.06, expert_survival: 100.0}
  - {random: 182.39, expert: 586.8, expert_std: 8.45, expert_survival: 100.0}
  - {random: 174.14, expert: 529.29, expert_std: 31.92, expert_survival: 100.0}
  - {random: 168.27, expert: 579.7, expert_std: 27.96, expert_survival: 100.0}
  - {random: 175.46, expert: 437.36, expert_std: 24.2, expert_survival: 100.0}
  - {random: 176.47, expert: 663.31, expert_std: 12.12, expert_survival: 100.0}
  Val:
  - {random: 187.99, expert: 537.73, expert_std: 26.77, expert_survival: 100.0}
  - {random: 175.9, expert: 633.79, expert_std: 22.15, expert_survival: 100.0}
  - {random: 167.75, expert: 657.97, expert_std: 27.57, expert_survival: 100.0}
  - {random: 257.54, expert: 612.76, expert_std: 13.51, expert_survival: 100.0}
  - {random: 161.45, expert: 585.99, expert_std: 17.13, expert_survival: 100.0}
  OOD:
  - {random: 168.95, expert: 522.47, expert_std: 55.81, expert_survival: 100.0}
  - {random: 206.63, expert: 504.73, expert_std: 3.7, expert_survival: 100.0}
  - {random: 169.42, expert: 582.59, expert_std: 50.8, expert_survival: 100.0}
  - {random: 179.46, expert: 493.21, expert_std: 39.43, expert_survival: 100.0}
  - {random: 204.22, expert: 712.77, expert_std: 10.22, expert_survival: 100.0}
  - {random: 192.65, expert: 561.4, expert_std: 30.37, expert_survival: 100.0}
  - {random: 170.47, expert: 590.25, expert_std: 2.14, expert_survival: 100.0}
  - {random: 205.64, expert: 520.8, expert_std: 4.07, expert_survival: 100.0}
  - {random: 168.41, expert: 584.94, expert_std: 5.16, expert_survival: 100.0}
  - {random: 170.04, expert: 683.79, expert_std: 27.02, expert_survival: 100.0}
  - {random: 171.66, expert: 693.14, expert_std: 2.75, expert_survival: 100.0}
  - {random: 164.36, expert: 682.9, expert_std: 13.2, expert_survival: 100.0}
  - {random: 183.5, expert: 680.72, expert_std: 52.34, expert_survival: 100.0}
  - {random: 175.3, expert: 546.39, expert_std: 16.34, expert_survival: 100.0}
  - {random: 176.63, expert: 549.78, expert_std: 8.55, expert_survival: 100.0}
