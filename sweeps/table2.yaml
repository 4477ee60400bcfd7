# The paper's Table 2. Only the encoders matter: run `analyze probe --checkpoint` on each folder.
agents: [dadp]
tasks: [Walker2d, HalfCheetah]
protocol: quick
splits: [Val]
settings:
  lag-1: {encoder.lag: 1, policy.training.updates: 1}
  lag-4: {encoder.lag: 4, policy.training.updates: 1}
  lag-16: {encoder.lag: 16, policy.training.updates: 1}
  lag-32: {encoder.lag: 32, policy.training.updates: 1}
  lag-inf: {policy.training.updates: 1}
  supervised: {encoder.supervised: true, policy.training.updates: 1}
