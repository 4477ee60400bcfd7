# The paper has no such baseline. This preset gives it DADP's width, depth and updates.
paper:
  width: 256
  depth: 6
  training: {updates: 1e6, batch: 256, learning_rate: 3e-4, decay: cosine, weight_decay: 1e-5}

compact:
  width: 192
  depth: 2
  training: {updates: 30000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01}
  tasks:
    # Every agent gets about three minutes of one core on these.
    HalfCheetahRewired: &rewired {training: {updates: 13000}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
    # As long as `kalman` takes on these.
    QuadrupedDamaged: &quadruped {training: {updates: 30000}}
    QuadrupedRewired: *quadruped
    # Every agent gets about a minute of one core on these.
    HopperParam: &meta {width: 128, training: {updates: 8000, batch: 256}}
    WalkerParam: *meta
    CheetahVel: *meta
    CheetahDir: *meta
    AntDir: *meta
    PointRobot: *meta

# The network of compact, for as long as `kalman` trains.
matched:
  base: compact
  training: {updates: 17000}
  tasks: {}
