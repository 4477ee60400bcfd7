# Does DADP gain from a z that is right? `diffusion`, which has none, is its control.
suite: [rewired, bodies]
tasks: [HalfCheetahRewired, Walker2dRewired, AntRewired, Walker2d]
agents: dadp
dataset: recovery
settings:
  filter-z: {kalman: compact}
  filter-z-conditioned: {kalman: compact, policy.conditioned: true}
