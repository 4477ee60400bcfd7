# The code's size and the loss are those of UNICORN's own release for Walker-Param. The rest is
# as for `focal`.
paper:
  encoder:
    width: 200
    depth: 3
    code: 32
    context: 200
    metric_weight: 0.7
    decoder_width: 200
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
    HopperParam: {encoder: {metric_weight: 1.5}, policy: &independent {context_from: body}}
    WalkerParam: {policy: *independent}
    CheetahVel: {encoder: {metric_weight: 0.15}, policy: *independent}
    CheetahDir: {encoder: {metric_weight: 0.01}, policy: *independent}
    AntDir: {encoder: {metric_weight: 0.15}, policy: *independent}
    PointRobot: {policy: *independent}

# The sizes and the policy of `corro`.
compact:
  encoder:
    width: 64
    depth: 2
    code: 16
    context: 16
    metric_weight: 0.7
    decoder_width: 64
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
    WalkerParam:
      encoder: {training: &short {updates: 2000}}
      policy: &cloning {width: 64, cloning_weight: 10, context_from: body, training: &long {updates: 12000, opening_share: 0}}
    HopperParam: {encoder: {metric_weight: 1.5, training: *short}, policy: *cloning}
    CheetahDir: {encoder: {metric_weight: 0.01, training: *short}, policy: *cloning}
    AntDir: {encoder: {metric_weight: 0.15, training: *short}, policy: *cloning}
    CheetahVel: {encoder: {metric_weight: 0.15, training: *short}, policy: {width: 64, context_from: body, training: *long}}
    PointRobot: {encoder: {training: *short}, policy: {context_from: body, training: *long}}
