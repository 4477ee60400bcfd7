# Frozen: a change to any value here needs a new -vN in the environment ids.
horizon: 200
datasets:
  main: medium
  medium: 100
  noise: 0.1
  recovery:
    episodes: 30
    noise: 0.1
    mistakes: {opening: [1, 20], rate: 0.02, length: [1, 20], share: 1}
groups:
  - goal_speed: [0.075, 3]
# From `dadp-bench experts ranges --task CheetahVel --episodes 6`.
sound:
  gravity: [0, 300]
  motor_strength: [0, 3]  # at 7 it sank 0.24 m into a surface
  action_delay: [0, 50]
  sensor_noise: [0, 100]
  slope: [-15, 50]  # at -30 it sank 0.07 m into a surface; at 70 a joint reached a speed of 78
  push: [0, 7]  # at 15 it sank 0.05 m into a surface
  motors: [-7, 7]  # at -20 it diverged at step 157; at 15 it sank 0.19 m into a surface
  locks: [0, 1]
columns: [goal_speed]
# 65 even speeds, dealt out at random. Both ends are in IID.
splits:
  IID:
    role: train
    bodies:
      - [0.075]
      - [0.121]
      - [0.166]
      - [0.395]
      - [0.441]
      - [0.578]
      - [0.623]
      - [0.761]
      - [0.806]
      - [0.852]
      - [0.898]
      - [0.943]
      - [0.989]
      - [1.035]
      - [1.126]
      - [1.172]
      - [1.263]
      - [1.309]
      - [1.355]
      - [1.446]
      - [1.629]
      - [1.720]
      - [1.766]
      - [1.857]
      - [1.903]
      - [1.949]
      - [1.995]
      - [2.040]
      - [2.086]
      - [2.132]
      - [2.223]
      - [2.269]
      - [2.314]
      - [2.360]
      - [2.406]
      - [2.452]
      - [2.497]
      - [2.543]
      - [2.589]
      - [2.634]
      - [2.680]
      - [2.726]
      - [2.817]
      - [2.863]
      - [3.000]
  Val:
    role: tune
    bodies:
      - [0.349]
      - [1.218]
      - [1.492]
      - [2.177]
      - [2.954]
  OOD:
    role: test
    bodies:
      - [0.212]
      - [0.258]
      - [0.304]
      - [0.486]
      - [0.532]
      - [0.669]
      - [0.715]
      - [1.080]
      - [1.400]
      - [1.537]
      - [1.583]
      - [1.675]
      - [1.812]
      - [2.771]
      - [2.909]
  Random: {role: train}
