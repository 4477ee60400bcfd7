# The settings of Meta-DT's own release for varied dynamics. The DADP paper does not give those
# that it used.
paper:
  encoder:
    steps: 4
    width: 128
    code: 16
    training: {updates: 200000, batch: 128, learning_rate: 1e-3, decay: none, clip: 1}
  state_width: 16
  policy:
    context: 8
    width: 128
    depth: 3
    heads: 1
    dropout: 0.1
    return_scale: 500
    training: {updates: 100000, batch: 128, learning_rate: 5e-5, decay: none, warmup: 0.1, weight_decay: 1e-4, clip: 0.25}
  tasks:
    # Their goals show only in the reward.
    CheetahVel: &goal {encoder: &reward {predicts_reward: true, predicts_state: false}, policy: {context: 20}}
    CheetahDir: *goal
    AntDir: *goal
    PointRobot: {encoder: *reward, policy: {context: 20, return_scale: 10}}

compact:
  encoder:
    steps: 4
    width: 64
    code: 16
    training: {updates: 8000, batch: 128, learning_rate: 3e-3, decay: linear, warmup: 0.02}
  state_width: 32
  policy:
    context: 2
    width: 96
    depth: 2
    heads: 1
    return_scale: 5000
    training: {updates: 25000, batch: 96, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01}
  tasks:
    # Every agent gets about three minutes of one core on these.
    HalfCheetahRewired: &rewired {encoder: {training: {updates: 6000}}, policy: {training: {updates: 5600}}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
    # About two minutes of one core on these. docs/meta.md says how the settings were chosen.
    HopperParam: &meta
      encoder: {width: 32, training: &brief {updates: 2000}}
      state_width: 16
      policy: {context: 8, width: 32, return_scale: 500, training: {updates: 7000, batch: 48, opening_share: 0}}
    WalkerParam: *meta
    # Their goals show only in the reward.
    CheetahVel: &rewarded
      encoder: &rewards {width: 32, predicts_reward: true, predicts_state: false, training: *brief}
      state_width: 16
      policy: {context: 20, width: 32, return_scale: 500, training: {updates: 7500, batch: 24, opening_share: 0}}
    CheetahDir: *rewarded
    AntDir:
      encoder: *rewards
      state_width: 16
      policy: {context: 4, width: 64, return_scale: 500, training: &wide {updates: 6000, batch: 64, opening_share: 0}}
    PointRobot: {encoder: *rewards, state_width: 16, policy: {context: 4, width: 64, return_scale: 10, training: *wide}}
