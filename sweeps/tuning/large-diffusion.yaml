# The policies of large-dadp.yaml, with no encoder.
agents: [diffusion]
tasks: [Walker2d]
splits: [Val]
settings:
  wider:
    policy: {width: 384, head_width: 128, history_width: 256, history_code: 64, training: {updates: 27000, batch: 1024, learning_rate: 3e-3}}
  widest:
    policy: {width: 512, depth: 3, head_width: 128, history_width: 256, history_code: 64, training: {updates: 14000, batch: 1024, learning_rate: 2e-3}}
