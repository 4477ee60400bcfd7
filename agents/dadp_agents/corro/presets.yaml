# The settings of CORRO's own release for Walker-Param. The DADP paper does not give those that it
# used.
paper:
  generator:
    width: 128
    latent: 64
    kl_weight: 0.2
    training: {updates: 200000, batch: 128, learning_rate: 3e-4, decay: none}
  encoder:
    width: 128
    code: 32
    negatives: 16
    temperature: 0.1
    training: {updates: 200000, batch: 64, learning_rate: 3e-4, decay: none}
  policy:
    width: 256
    pooled: 32
    entropy_weight: 0.2
    discount: 0.99
    target_rate: 0.005
    cloning_weight: 0
    training: {updates: 200000, batch: 4096, learning_rate: 3e-4, decay: none}
  # With a demonstration, the context is another episode. So it is in training.
  tasks:
    HopperParam: {policy: &independent {context_from: body}}
    WalkerParam: {policy: *independent}
    CheetahVel: &goal {reward_noise: 0.5, policy: *independent}
    CheetahDir: *goal
    AntDir: *goal
    PointRobot: *goal

compact:
  generator:
    width: 128
    latent: 16
    kl_weight: 0.2
    training: {updates: 6000, batch: 128, learning_rate: 2e-3, decay: linear, warmup: 0.02}
  encoder:
    width: 64
    code: 16
    negatives: 16
    temperature: 0.1
    training: {updates: 8000, batch: 64, learning_rate: 2e-3, decay: linear, warmup: 0.02}
  policy:
    width: 128
    pooled: 8
    entropy_weight: 0.2
    discount: 0.99
    target_rate: 0.005
    cloning_weight: 1
    training: {updates: 30000, batch: 256, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02}
  tasks:
    # Every agent gets about three minutes of one core on these.
    HalfCheetahRewired: &rewired {generator: {training: {updates: 4000}}, encoder: {training: {updates: 6000}}, policy: {training: {updates: 12000}}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
    # About two minutes of one core on these. docs/meta.md says how the settings were chosen.
    HopperParam: &meta
      real_negatives: true
      generator: &short {training: {updates: 2000}}
      encoder: *short
      policy: &cloning {width: 64, cloning_weight: 10, context_from: body, training: &long {updates: 12000, opening_share: 0}}
    WalkerParam: *meta
    CheetahVel: &rewarded {real_negatives: true, reward_noise: 0.5, encoder: *short, policy: *cloning}
    CheetahDir: *rewarded
    AntDir: *rewarded
    PointRobot: {real_negatives: true, reward_noise: 0.5, encoder: *short, policy: {context_from: body, training: *long}}
