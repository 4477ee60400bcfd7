# The policies of DADP's presets, with no encoder and a plain prior.
paper:
  history: 16
  horizon: 4
  policy:
    backbone: dit
    width: 256
    depth: 6
    heads: 8
    dropout: 0.1
    guidance: 0
    steps: 5
    output: noise
    training:
      {updates: 1e6, batch: 256, learning_rate: 3e-4, decay: cosine, weight_decay: 1e-5, average: 0.9999}
  tasks:
    HalfCheetah: {policy: {training: {updates: 1e5}}}
    Hopper: {policy: {training: {updates: 4e5}}}
    Ant: {policy: {training: {updates: 4e5}}}
    Door: {policy: {training: {updates: 1e5}}}
    Relocate: {policy: {training: {updates: 5e5}}}
    # Their goals show only in the reward.
    PointRobot: &goal {reads_rewards: true}
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal

compact:
  history: 16
  horizon: 4
  policy:
    backbone: mlp
    width: 192
    depth: 2
    head_width: 64
    guidance: 0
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
    HalfCheetahRewired: &rewired {policy: {training: {updates: 5400}}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
    # Their goals show only in the reward.
    PointRobot: *goal
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal

# Eight times the arithmetic of compact, as chosen by sweeps/tuning/large-diffusion.yaml.
large:
  base: compact
  policy:
    width: 512
    depth: 3
    head_width: 128
    history_width: 256
    history_code: 64
    training: {updates: 14000, batch: 1024, learning_rate: 2e-3}
  tasks:
    PointRobot: *goal
    CheetahVel: *goal
    CheetahDir: *goal
    AntDir: *goal
