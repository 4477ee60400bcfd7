# Does DADP gain from a z that is right? diffusion-recovery.yaml has the control for Walker2d.
suite: [rewired, bodies]
tasks: [HalfCheetahRewired, Walker2dRewired, AntRewired, Walker2d]
agents: dadp
dataset: recovery
settings:
  filter-z: {kalman: compact}
