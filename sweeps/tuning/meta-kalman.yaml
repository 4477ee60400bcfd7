# Candidates for the preset `medium`, with a part of its updates. The last has no third stage.
agents: [kalman]
tasks: [PointRobot, CheetahVel, AntDir]
dataset: medium
preset: medium
splits: [Val]
settings:
  plain:
    code_size: 4
    codes.training.updates: 2000
    policy: &third
      {filtered_steps: 2e5, jitter: 0.1, training: {batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 3e-3, decay: linear, warmup: 0.01, weight_decay: 0.01, updates: 2000}}
  linear: {code_size: 4, linear_in_code: true, codes.training.updates: 2000, policy: *third}
  long-code:
    codes.training.updates: 2000
    policy:
      {filtered_steps: 2e5, jitter: 0.1, training: {batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 3e-3, decay: linear, warmup: 0.01, weight_decay: 0.01, updates: 1400}}
  true-codes: {code_size: 4, codes.training.updates: 3000}
