# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 200
datasets:
  main: medium
  medium: 100
  noise: 0.1
  recovery:
    episodes: 40
    noise: 0.1
    mistakes: {opening: [1, 20], rate: 0.02, length: [1, 20], share: 1}
groups:
  - heading: [0, 6.2831]
# From `dadp-bench experts ranges --task AntDir --episodes 6`.
sound:
  gravity: [0, 300]
  motor_strength: [0, 10]  # at 15 it sank 0.19 m into a surface
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-70, 70]
  push: [0, 30]  # at 50 a joint reached a speed of 106
  motors: [-20, 20]  # at -100 it sank 0.22 m into a surface; at 50 it sank 0.16 m into a surface
  locks: [0, 1]
columns: [heading]
# Independent, uniform draws.
splits:
  IID:
    role: train
    bodies:
      - [0.040]
      - [0.395]
      - [0.454]
      - [0.551]
      - [0.559]
      - [0.887]
      - [1.050]
      - [1.114]
      - [1.148]
      - [1.178]
      - [1.220]
      - [1.226]
      - [1.553]
      - [1.985]
      - [2.009]
      - [2.438]
      - [2.482]
      - [2.485]
      - [3.141]
      - [3.289]
      - [3.305]
      - [3.527]
      - [3.590]
      - [3.630]
      - [3.634]
      - [3.706]
      - [3.784]
      - [4.196]
      - [4.210]
      - [4.226]
      - [4.490]
      - [4.561]
      - [4.675]
      - [4.701]
      - [4.855]
      - [5.104]
      - [5.408]
      - [5.530]
      - [5.719]
      - [5.816]
      - [6.022]
      - [6.047]
      - [6.147]
      - [6.170]
      - [6.251]
  Val:
    role: tune
    bodies:
      - [2.968]
      - [4.812]
      - [5.489]
      - [5.734]
      - [5.751]
  OOD:
    role: test
    bodies:
      - [0.442]
      - [0.462]
      - [0.583]
      - [0.800]
      - [1.028]
      - [1.998]
      - [2.892]
      - [3.120]
      - [3.189]
      - [3.636]
      - [3.984]
      - [4.233]
      - [4.467]
      - [4.962]
      - [5.459]
  Random: {role: train}
