# The paper's Table 7, on one seed. The default, 0.1, is in table1.yaml.
agents: [dadp]
tasks: [Walker2d, HalfCheetah]
settings:
  guidance-0: {policy.guidance: 0}
  guidance-0.01: {policy.guidance: 0.01}
  guidance-0.05: {policy.guidance: 0.05}
  guidance-0.5: {policy.guidance: 0.5}
  guidance-1: {policy.guidance: 1}
  guidance-5: {policy.guidance: 5}
