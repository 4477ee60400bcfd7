# One set of values for every task but the quadrupeds.
compact:
  code_size: 12
  model_width: 128
  policy_width: 192
  sensor_noise: 0.1
  few_bodies: 2
  codes:
    imitation_weight: 10
    imitation_share: 0.1
    sparsity: 2e-3
    jitter: 0.15
    training:
      {updates: 12000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 3e-3, decay: linear, warmup: 0.01, weight_decay: 0.01, clip: 2}
  filter:
    steps: 48
    switch_share: 0.1
    training: {updates: 100, batch: 64, learning_rate: 0.1, decay: linear}
  policy:
    filtered_steps: 1e6
    jitter: 0.1
    training:
      {updates: 12000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 3e-3, decay: linear, warmup: 0.01, weight_decay: 0.01}
  tasks:
    # Twelve motors have 36 ways to be wired or damaged, and each needs a direction.
    QuadrupedDamaged:
      code_size: 44
      margin: 100
      codes: &codes {training: {updates: 6000}}
      filter: {training: {updates: 40, learning_rate: 0.25}}
      policy: &policy {filtered_steps: 6e5, training: {updates: 15000}}
    QuadrupedRewired:
      code_size: 44
      linear_in_action: true
      linear_in_code: true
      margin: 100
      codes: *codes
      filter: {switch_share: 0, training: {updates: 40, learning_rate: 0.25}}
      policy: *policy

# For data whose policy makes no mistakes on purpose, so that the state gives a goal away. It is
# sized for `meta`, and chosen by sweeps/tuning/meta-kalman.yaml.
medium:
  code_size: 12
  model_width: 64
  policy_width: 96
  linear_reward: true
  sensor_noise: 0.1
  few_bodies: 2
  margin: 100
  codes:
    imitation_weight: 10
    imitation_share: 0.1
    sparsity: 2e-3
    jitter: 0.15
    training:
      {updates: 12000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 3e-3, decay: linear, warmup: 0.01, weight_decay: 0.01, clip: 2}
  filter:
    steps: 48
    switch_share: 0.1
    training: {updates: 40, batch: 64, learning_rate: 0.25, decay: linear}
