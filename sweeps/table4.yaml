# The paper's Table 4. Its rows for `diffusion` and `dadp` are in table1.yaml.
agents: [dadp]
tasks: [Walker2d, HalfCheetah]
seeds: [0, 1, 2]
settings:
  conditional-lag-1: {policy.conditioned: true, policy.guidance: 0, encoder.lag: 1}
  conditional: {policy.conditioned: true, policy.guidance: 0}
  # The paper's two targets. The head is made wider than the 75 entries whose noise it returns.
  mixed-ddim: {policy.output: noise, policy.clamp: 3, policy.head_width: 192}
  composite: {policy.output: composite, policy.clamp: 3, policy.head_width: 192}
  supervised: {encoder.supervised: true}
