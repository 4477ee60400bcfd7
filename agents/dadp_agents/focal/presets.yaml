# The encoder's sizes and loss are those of FOCAL's own release for Walker-Param. The policy and
# the lengths of training are those of `corro`, with its cloning term.
paper:
  encoder:
    width: 200
    depth: 3
    code: 20
    context: 100
    metric_weight: 10
    training: {updates: 200000, batch: 32, learning_rate: 3e-4, decay: none}
  policy:
    width: 256
    pooled: 32
    entropy_weight: 0.2
    discount: 0.99
    target_rate: 0.005
    cloning_weight: 1
    training: {updates: 200000, batch: 4096, learning_rate: 3e-4, decay: none}
  # With a demonstration, the context is another episode. So it is in training.
  tasks:
    HopperParam: &independent {policy: {context_from: body}}
    WalkerParam: *independent
    CheetahVel: *independent
    CheetahDir: *independent
    AntDir: *independent
    PointRobot: *independent

# The sizes and the policy of `corro`.
compact:
  encoder:
    width: 64
    depth: 2
    code: 16
    context: 16
    metric_weight: 10
    training: {updates: 10000, batch: 64, learning_rate: 2e-3, decay: linear, warmup: 0.02}
  policy:
    width: 128
    pooled: 8
    entropy_weight: 0.2
    discount: 0.99
    target_rate: 0.005
    cloning_weight: 1
    training: {updates: 30000, batch: 256, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02}
  tasks:
    # About two minutes of one core on these. docs/meta.md says how the settings were chosen.
    HopperParam: &meta
      encoder: &short {training: {updates: 2000}}
      policy: {width: 64, cloning_weight: 10, context_from: body, training: &long {updates: 12000, opening_share: 0}}
    WalkerParam: *meta
    CheetahDir: *meta
    AntDir: *meta
    CheetahVel: &valuing {encoder: *short, policy: {width: 64, context_from: body, training: *long}}
    PointRobot: *valuing
