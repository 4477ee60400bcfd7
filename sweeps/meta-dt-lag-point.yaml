# Table 3's row for PointRobot, whose 20 steps cannot hold a lag of 32.
agents: [meta-dt]
tasks: [PointRobot]
seeds: [0, 1, 2]
settings:
  lagged: {encoder.lag: inf}
