# The paper's Table 3. Δt = 1 is the default, and is in meta.yaml.
agents: [meta-dt]
tasks: [CheetahVel, CheetahDir, AntDir, HopperParam, WalkerParam]
seeds: [0, 1, 2]
settings:
  lagged: {encoder.lag: 32}
