# The paper's Table 3, on our tasks. Δt = 1, the default, is in table1.yaml.
agents: [meta-dt]
tasks: [Walker2d, HalfCheetah]
settings:
  lag-32: {encoder.lag: 32}
