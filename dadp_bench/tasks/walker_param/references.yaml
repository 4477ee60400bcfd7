# Written by `dadp-bench experts`. Expert actions are deterministic.
episodes: 50
fixed: 9
measured_on:
  definition: cc1dde2cb8b82153
  trial: [-2.938394, -1.180195, 5.506011]
splits:
  IID:
  - {random: 206.17, expert: 824.52, expert_std: 26.78, expert_survival: 100.0}
  - {random: 157.44, expert: 615.18, expert_std: 105.67, expert_survival: 100.0}
  - {random: 217.15, expert: 725.38, expert_std: 25.11, expert_survival: 100.0}
  - {random: 217.38, expert: 791.65, expert_std: 11.76, expert_survival: 100.0}
  - {random: 205.33, expert: 623.54, expert_std: 15.78, expert_survival: 100.0}
  - {random: 188.42, expert: 692.57, expert_std: 80.45, expert_survival: 100.0}
  - {random: 168.77, expert: 988.48, expert_std: 24.1, expert_survival: 100.0}
  - {random: 182.97, expert: 691.54, expert_std: 24.97, expert_survival: 100.0}
  - {random: 147.18, expert: 830.65, expert_std: 38.1, expert_survival: 100.0}
  - {random: 210.58, expert: 800.76, expert_std: 17.85, expert_survival: 100.0}
  - {random: 183.04, expert: 747.92, expert_std: 23.82, expert_survival: 100.0}
  - {random: 179.32, expert: 781.56, expert_std: 25.73, expert_survival: 100.0}
  - {random: 172.12, expert: 711.59, expert_std: 25.8, expert_survival: 100.0}
  - {random: 160.19, expert: 694.43, expert_std: 84.5, expert_survival: 100.0}
  - {random: 194.75, expert: 608.99, expert_std: 139.67, expert_survival: 100.0}
  - {random: 218.71, expert: 764.85, expert_std: 25.94, expert_survival: 100.0}
  - {random: 159.66, expert: 721.96, expert_std: 7.81, expert_survival: 100.0}
  - {random: 219.53, expert: 815.94, expert_std: 18.81, expert_survival: 100.0}
  - {random: 200.07, expert: 906.97, expert_std: 40.62, expert_survival: 100.0}
  - {random: 176.58, expert: 629.34, expert_std: 80.81, expert_survival: 100.0}
  - {random: 207.36, expert: 690.88, expert_std: 176.11, expert_survival: 100.0}
  - {random: 178.39, expert: 629.22, expert_std: 33.37, expert_survival: 100.0}
  - {random: 166.93, expert: 1160.15, expert_std: 25.6, expert_survival: 100.0}
  - {random: 210.92, expert: 885.16, expert_std: 27.66, expert_survival: 100.0}
  - {random: 173.16, expert: 821.68, expert_std: 9.56, expert_survival: 100.0}
  - {random: 175.7, expert: 839.17, expert_std: 44.18, expert_survival: 100.0}
  - {random: 190.77, expert: 805.45, expert_std: 22.14, expert_survival: 100.0}
  - {random: 145.61, expert: 739.27, expert_std: 41.74, expert_survival: 100.0}
  - {random: 188.29, expert: 944.1, expert_std: 56.3, expert_survival: 100.0}
  - {random: 191.97, expert: 878.79, expert_std: 23.36, expert_survival: 100.0}
  - {random: 184.21, expert: 941.28, expert_std: 21.71, expert_survival: 100.0}
  - {random: 168.98, expert: 668.25, expert_std: 22.75, expert_survival: 100.0}
  - {random: 203.94, expert: 702.65, expert_std: 22.34, expert_survival: 100.0}
  - {random: 167.29, expert: 789.99, expert_std: 12.25, expert_survival: 100.0}
  - {random: 171.8, expert: 936.65, expert_std: 59.41, expert_survival: 100.0}
  - {random: 221.5, expert: 674.25, expert_std: 208.75, expert_survival: 100.0}
  - {random: 185.06, expert: 821.47, expert_std: 36.0, expert_survival: 100.0}
  - {random: 213.3, expert: 883.02, expert_std: 73.18, expert_survival: 100.0}
  - {random: 164.23, expert: 910.32, expert_std: 98.38, expert_survival: 100.0}
  - {random: 208.94, expert: 639.42, expert_std: 153.58, expert_survival: 100.0}
  - {random: 170.52, expert: 795.13, expert_std: 14.79, expert_survival: 100.0}
  - {random: 188.73, expert: 720.22, expert_std: 19.38, expert_survival: 100.0}
  - {random: 180.88, expert: 671.16, expert_std: 158.01, expert_survival: 100.0}
  - {random: 174.45, expert: 973.64, expert_std: 68.72, expert_survival: 100.0}
  - {random: 188.95, expert: 793.61, expert_std: 59.25, expert_survival: 100.0}
  Val:
  - {random: 198.59, expert: 833.96, expert_std: 64.07, expert_survival: 100.0}
  - {random: 200.16, expert: 750.55, expert_std: 19.68, expert_survival: 100.0}
  - {random: 152.48, expert: 744.25, expert_std: 11.82, expert_survival: 100.0}
  - {random: 195.37, expert: 752.56, expert_std: 11.44, expert_survival: 100.0}
  - {random: 193.37, expert: 798.34, expert_std: 45.54, expert_survival: 100.0}
  OOD:
  - {random: 193.88, expert: 880.17, expert_std: 20.65, expert_survival: 100.0}
  - {random: 174.4, expert: 579.01, expert_std: 54.3, expert_survival: 100.0}
  - {random: 212.47, expert: 934.74, expert_std: 19.53, expert_survival: 100.0}
  - {random: 150.1, expert: 765.99, expert_std: 58.59, expert_survival: 100.0}
  - {random: 190.93, expert: 749.38, expert_std: 16.44, expert_survival: 100.0}
  - {random: 206.75, expert: 717.47, expert_std: 24.41, expert_survival: 100.0}
  - {random: 210.56, expert: 689.72, expert_std: 12.34, expert_survival: 100.0}
  - {random: 208.58, expert: 921.02, expert_std: 14.85, expert_survival: 100.0}
  - {random: 172.84, expert: 748.66, expert_std: 45.2, expert_survival: 100.0}
  - {random: 171.78, expert: 741.39, expert_std: 28.39, expert_survival: 100.0}
  - {random: 190.69, expert: 833.72, expert_std: 24.29, expert_survival: 100.0}
  - {random: 222.65, expert: 670.95, expert_std: 59.29, expert_survival: 100.0}
  - {random: 197.82, expert: 938.24, expert_std: 14.3, expert_survival: 100.0}
  - {random: 162.97, expert: 760.74, expert_std: 154.49, expert_survival: 100.0}
  - {random: 184.44, expert: 794.9, expert_std: 43.82, expert_survival: 100.0}
