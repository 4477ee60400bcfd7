# Table 6 of the paper.
paper:
  history: 16
  horizon: 4
  encoder:
    backbone: transformer
    width: 256
    depth: 4
    heads: 8
    dropout: 0.1
    head_width: 256
    predicts: state
    training: {epochs: 10, batch: 128, learning_rate: 3e-4, decay: none}
  policy:
    backbone: dit
    width: 256
    depth: 6
    heads: 8
    dropout: 0.1
    guidance: 0.1
    steps: 5
    output: composite
    training:
      {updates: 1e6, batch: 256, learning_rate: 3e-4, decay: cosine, weight_decay: 1e-5, average: 0.9999}
  tasks:
    HalfCheetah: {policy: {training: {updates: 1e5}}}
    Hopper: {policy: {training: {updates: 4e5}}}
    Ant: {policy: {guidance: 0.05, training: {updates: 4e5}}}
    Door: {policy: {training: {updates: 1e5}}}
    Relocate: {policy: {training: {updates: 5e5}}}
    # Their goals show only in the reward.
    PointRobot: &goal {reads_rewards: true}
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal

# The paper's networks, losses and sampler, narrower and shorter, for one core.
narrow:
  history: 16
  horizon: 4
  encoder:
    backbone: transformer
    width: 32
    depth: 2
    heads: 2
    dropout: 0
    head_width: 128
    predicts: state
    training: {updates: 12000, batch: 128, learning_rate: 2e-3, decay: cosine}
  policy:
    backbone: dit
    width: 96
    depth: 3
    heads: 4
    dropout: 0
    guidance: 0.1
    steps: 5
    output: composite
    training:
      {updates: 45000, batch: 128, learning_rate: 2e-3, decay: cosine, warmup: 0.02, weight_decay: 1e-5, average: 0.999}
  tasks:
    Ant: {policy: {guidance: 0.05}}
    PointRobot: *goal
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal

# The same method on small networks, for one core.
compact:
  history: 16
  horizon: 4
  encoder:
    backbone: pool
    width: 64
    head_width: 128
    predicts: change
    training: {updates: 12000, batch: 128, learning_rate: 3e-3, decay: linear, warmup: 0.02}
  policy:
    backbone: mlp
    width: 192
    depth: 2
    head_width: 64
    guidance: 0.1
    steps: 5
    output: clean
    action_weight: 100
    history_width: 128
    history_code: 32
    history_kept: 4
    training:
      {updates: 25000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01}
  tasks:
    # Every agent gets about three minutes of one core on these.
    HalfCheetahRewired: &rewired {encoder: {training: {updates: 4000}}, policy: {training: {updates: 4400}}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
    # As long as `kalman` takes on these.
    QuadrupedDamaged: &quadruped {encoder: {training: {updates: 5000}}, policy: {training: {updates: 9000}}}
    QuadrupedRewired: *quadruped
    # Every agent gets about a minute of one core on these.
    HopperParam: &meta {encoder: &brief {training: {updates: 2000}}, policy: &small {width: 128, history_width: 64, training: {updates: 2400, batch: 256}}}
    WalkerParam: *meta
    # Their goals show only in the reward.
    CheetahVel: &rewarded {reads_rewards: true, encoder: *brief, policy: *small}
    CheetahDir: *rewarded
    AntDir: *rewarded
    PointRobot: *rewarded

# The networks of compact, for as long as `kalman` trains.
matched:
  base: compact
  encoder: {training: {updates: 4000}}
  policy: {training: {updates: 6000}}
  tasks:
    PointRobot: *goal
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal

# Eight times the arithmetic of compact, as chosen by sweeps/tuning/large-dadp.yaml.
large:
  base: compact
  encoder: {width: 128, training: {updates: 18500, batch: 256}}
  policy:
    width: 384
    head_width: 128
    history_width: 256
    history_code: 64
    training: {updates: 27000, batch: 1024, learning_rate: 3e-3}
  tasks:
    PointRobot: *goal
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal
