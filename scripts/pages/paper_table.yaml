# Table 1 of "DADP: Domain Adaptive Diffusion Policy" (Wang, Liu et al.): mean return ± standard
# deviation over five seeds, as reported there.
columns: [Task, Split, Expert, CORRO, Prompt-DT, Meta-DT, DADP]
rows:
  - [HalfCheetah, IID, "4575", -301 ± 42, 1640 ± 194, 3857 ± 234, 4100 ± 85]
  - [HalfCheetah, OOD, "-", -246 ± 36, 250 ± 375, 3174 ± 501, 3056 ± 113]
  - [Walker2d, IID, "7101", 61 ± 49, 590 ± 57, 1304 ± 586, 3991 ± 24]
  - [Walker2d, OOD, "-", 66 ± 69, 435 ± 157, 889 ± 579, 3015 ± 207]
  - [Ant, IID, "3598", -867 ± 430, 700 ± 189, 3045 ± 128, 3117 ± 88]
  - [Ant, OOD, "-", -962 ± 553, 208 ± 126, 3187 ± 899, 3495 ± 102]
  - [Hopper, IID, "1555", 80 ± 11, 935 ± 65, 1140 ± 156, 1643 ± 37]
  - [Hopper, OOD, "-", 61 ± 21, 1148 ± 150, 1208 ± 99, 1711 ± 60]
  - [Door, IID, "3233", -50 ± 13, 2116 ± 177, 1283 ± 323, 1483 ± 55]
  - [Door, OOD, "3261", -58 ± 2, 1080 ± 209, 1294 ± 228, 1430 ± 99]
  - [Relocate, IID, "-1.92", -12.3 ± 1.92, -7.44 ± 0.10, -6.06 ± 0.40, -5.57 ± 0.24]
  - [Relocate, OOD, "-1.70", -12.0 ± 0.72, -6.47 ± 0.36, -5.77 ± 0.42, -5.63 ± 0.21]
