# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 0
measured_on:
  definition: 7b08d8bdf28929ab
  trial: [-13.31455, 0.3033297, 2.760726]
splits:
  IID:
  - {random: -64.76, expert: 530.57, expert_std: 87.62, expert_survival: 100.0}
  - {random: -61.66, expert: 478.06, expert_std: 121.93, expert_survival: 100.0}
  - {random: -64.42, expert: 476.34, expert_std: 142.38, expert_survival: 100.0}
  - {random: -63.19, expert: 484.02, expert_std: 132.33, expert_survival: 100.0}
  - {random: -74.59, expert: 480.04, expert_std: 110.1, expert_survival: 100.0}
  - {random: -67.3, expert: 431.88, expert_std: 182.02, expert_survival: 100.0}
  - {random: -61.77, expert: 524.93, expert_std: 155.87, expert_survival: 100.0}
  - {random: -59.37, expert: 483.68, expert_std: 145.64, expert_survival: 100.0}
  - {random: -55.08, expert: 496.34, expert_std: 160.45, expert_survival: 100.0}
  - {random: -65.74, expert: 529.27, expert_std: 170.16, expert_survival: 100.0}
  - {random: -72.86, expert: 550.81, expert_std: 141.74, expert_survival: 100.0}
  - {random: -72.42, expert: 579.35, expert_std: 133.79, expert_survival: 100.0}
  - {random: -64.86, expert: 602.15, expert_std: 188.07, expert_survival: 100.0}
  - {random: -65.72, expert: 742.85, expert_std: 120.26, expert_survival: 100.0}
  - {random: -69.08, expert: 732.94, expert_std: 149.14, expert_survival: 100.0}
  - {random: -64.77, expert: 832.02, expert_std: 68.91, expert_survival: 100.0}
  - {random: -68.67, expert: 797.96, expert_std: 164.89, expert_survival: 100.0}
  - {random: -67.91, expert: 796.22, expert_std: 145.06, expert_survival: 100.0}
  - {random: -71.54, expert: 912.1, expert_std: 70.48, expert_survival: 100.0}
  - {random: -79.34, expert: 921.46, expert_std: 86.23, expert_survival: 100.0}
  - {random: -76.88, expert: 921.18, expert_std: 89.57, expert_survival: 100.0}
  - {random: -71.56, expert: 901.14, expert_std: 94.2, expert_survival: 100.0}
  - {random: -61.65, expert: 925.24, expert_std: 107.93, expert_survival: 100.0}
  - {random: -66.12, expert: 915.36, expert_std: 127.14, expert_survival: 100.0}
  - {random: -65.4, expert: 928.59, expert_std: 69.95, expert_survival: 100.0}
  - {random: -68.34, expert: 911.03, expert_std: 126.78, expert_survival: 100.0}
  - {random: -68.3, expert: 912.24, expert_std: 82.24, expert_survival: 100.0}
  - {random: -59.08, expert: 933.25, expert_std: 89.67, expert_survival: 100.0}
  - {random: -72.12, expert: 927.29, expert_std: 89.37, expert_survival: 100.0}
  - {random: -66.09, expert: 944.33, expert_std: 80.51, expert_survival: 100.0}
  - {random: -73.51, expert: 935.13, expert_std: 74.64, expert_survival: 100.0}
  - {random: -58.88, expert: 887.9, expert_std: 151.56, expert_survival: 100.0}
  - {random: -65.46, expert: 891.02, expert_std: 143.05, expert_survival: 100.0}
  - {random: -58.14, expert: 888.97, expert_std: 128.75, expert_survival: 100.0}
  - {random: -72.84, expert: 882.64, expert_std: 73.03, expert_survival: 100.0}
  - {random: -65.88, expert: 859.31, expert_std: 86.98, expert_survival: 100.0}
  - {random: -70.12, expert: 851.79, expert_std: 64.46, expert_survival: 100.0}
  - {random: -66.6, expert: 807.59, expert_std: 96.78, expert_survival: 100.0}
  - {random: -73.31, expert: 775.77, expert_std: 145.13, expert_survival: 100.0}
  - {random: -49.59, expert: 765.63, expert_std: 111.51, expert_survival: 100.0}
  - {random: -74.95, expert: 744.4, expert_std: 89.14, expert_survival: 100.0}
  - {random: -61.8, expert: 742.5, expert_std: 138.96, expert_survival: 100.0}
  - {random: -61.65, expert: 717.01, expert_std: 76.95, expert_survival: 100.0}
  - {random: -64.19, expert: 740.3, expert_std: 57.2, expert_survival: 100.0}
  - {random: -61.03, expert: 703.46, expert_std: 78.36, expert_survival: 100.0}
  Val:
  - {random: -69.81, expert: 886.02, expert_std: 59.13, expert_survival: 100.0}
  - {random: -64.79, expert: 895.17, expert_std: 106.69, expert_survival: 100.0}
  - {random: -72.24, expert: 835.54, expert_std: 62.46, expert_survival: 100.0}
  - {random: -68.5, expert: 797.51, expert_std: 70.14, expert_survival: 100.0}
  - {random: -67.7, expert: 773.5, expert_std: 101.83, expert_survival: 100.0}
  OOD:
  - {random: -65.17, expert: 509.03, expert_std: 85.72, expert_survival: 100.0}
  - {random: -57.36, expert: 489.6, expert_std: 116.25, expert_survival: 100.0}
  - {random: -54.97, expert: 467.7, expert_std: 146.38, expert_survival: 100.0}
  - {random: -67.69, expert: 447.99, expert_std: 176.51, expert_survival: 100.0}
  - {random: -69.19, expert: 466.17, expert_std: 174.36, expert_survival: 100.0}
  - {random: -72.12, expert: 734.91, expert_std: 146.85, expert_survival: 100.0}
  - {random: -71.0, expert: 848.09, expert_std: 193.9, expert_survival: 100.0}
  - {random: -69.48, expert: 892.2, expert_std: 71.2, expert_survival: 100.0}
  - {random: -64.13, expert: 861.66, expert_std: 144.88, expert_survival: 100.0}
  - {random: -70.88, expert: 920.33, expert_std: 69.29, expert_survival: 100.0}
  - {random: -79.57, expert: 922.76, expert_std: 116.82, expert_survival: 100.0}
  - {random: -56.28, expert: 936.61, expert_std: 85.47, expert_survival: 100.0}
  - {random: -62.33, expert: 919.49, expert_std: 75.48, expert_survival: 100.0}
  - {random: -62.72, expert: 877.48, expert_std: 72.26, expert_survival: 100.0}
  - {random: -57.0, expert: 852.6, expert_std: 51.69, expert_survival: 100.0}
