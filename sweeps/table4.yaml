# The paper's Table 4. Its rows for `diffusion` and `dadp` are in table1.yaml.
agents: [dadp]
tasks: [Walker2d, HalfCheetah]
seeds: [0, 1, 2]
settings:
  conditional-lag-1: {policy.conditioned: true, policy.guidance: 0, encoder.lag: 1}
  conditional: {policy.conditioned: true, policy.guidance: 0}
  mixed-ddim: {policy.output: noise}
  supervised: {encoder.supervised: true}
