# The settings of Prompt-DT's own release. The DADP paper does not give those that it used.
paper:
  prompt: 5
  policy:
    context: 20
    width: 128
    depth: 3
    heads: 1
    dropout: 0.1
    return_scale: 1000
    training: {updates: 50000, batch: 400, learning_rate: 1e-4, decay: none, warmup: 0.2, weight_decay: 1e-4, clip: 0.25}
  tasks:
    PointRobot: {policy: {return_scale: 10}}

compact:
  prompt: 3
  policy:
    context: 4
    width: 64
    depth: 2
    heads: 1
    return_scale: 5000
    training: {updates: 25000, batch: 64, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01}
  tasks:
    # Every agent gets about three minutes of one core on these.
    HalfCheetahRewired: &rewired {policy: {training: {updates: 7800}}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
    # About two minutes of one core on these. docs/meta.md says how the settings were chosen.
    HopperParam: &meta {policy: {width: 32, return_scale: 500, training: {updates: 9000, opening_share: 0}}}
    WalkerParam: *meta
    CheetahVel: &windowed {policy: {context: 20, width: 32, return_scale: 500, training: &long {updates: 8000, batch: 24, opening_share: 0}}}
    CheetahDir: *windowed
    AntDir: {policy: {return_scale: 500, training: {updates: 6000, opening_share: 0}}}
    PointRobot: {policy: {context: 20, width: 32, return_scale: 10, training: *long}}
