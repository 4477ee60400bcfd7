# Why `meta-dt` misses its goal on two tasks: more ways to train its world model.
agents: [meta-dt]
tasks: [PointRobot, AntDir]
splits: [Val]
settings:
  longer: {encoder: {predicts_state: [false, true], width: 32, training: {optimiser: soap, updates: 6000}}, policy: {context: 2, width: 32, training: {batch: 96, updates: 1500}}}
