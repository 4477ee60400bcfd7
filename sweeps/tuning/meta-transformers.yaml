# As meta-actor-critics.yaml. A window of 20 is that of the releases.
agents: [prompt-dt, meta-dt]
tasks: [PointRobot, CheetahVel, AntDir]
splits: [Val]
settings:
  window-20: {policy: {context: 20, width: 32, training: {batch: 24, updates: 1400}}}
  window-4: {policy: {context: 4, width: 32, training: {batch: 64, updates: 1500}}}
  window-1: {policy: {context: 1, width: 32, training: {batch: 160, updates: 1500}}}
  wide: {policy: {context: 4, width: 64, training: {batch: 64, updates: 1000}}}
