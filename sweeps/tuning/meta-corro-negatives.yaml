# Why `corro` learned nothing on the tasks with a goal. Each run's encoder.csv has the cosine of
# two codes of the `same_body`, and of `other_bodies`.
agents: [corro]
tasks: [PointRobot, CheetahVel, CheetahDir]
splits: [Val]
demonstration: true
settings:
  generated: {reward_noise: 0, real_negatives: [false, true], generator.training.updates: 1500, encoder.training.updates: 1500, policy: {width: 64, cloning_weight: 1, training.updates: 2000}}
  noise: {reward_noise: 0.5, real_negatives: [false, true], encoder.training.updates: 1500, policy: {width: 64, cloning_weight: 1, training.updates: 2000}}
