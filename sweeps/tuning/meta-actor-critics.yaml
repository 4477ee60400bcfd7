# Candidates for the `compact` presets on `meta`, with a part of their updates. Score them in both
# tracks, by running this again with `demonstration: true`.
agents: [corro, focal, unicorn]
tasks: [PointRobot, CheetahVel, AntDir]
splits: [Val]
settings:
  plain: {encoder.training.updates: 1000, policy: {width: 64, cloning_weight: 1, pooled: 8, training.updates: 2000}}
  cloning: {encoder.training.updates: 1000, policy: {width: 64, cloning_weight: 10, pooled: 8, training.updates: 2000}}
  wide: {encoder.training.updates: 1000, policy: {width: 128, cloning_weight: 1, pooled: 8, training.updates: 1400}}
  pooled: {encoder.training.updates: 1000, policy: {width: 64, cloning_weight: 3, pooled: 24, training.updates: 1400}}
