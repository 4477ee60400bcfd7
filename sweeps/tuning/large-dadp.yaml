# Two ways to spend 8 times the arithmetic of `compact`, on both of DADP's networks.
agents: [dadp]
tasks: [Walker2d]
splits: [Val]
settings:
  wider:
    encoder: &encoder {width: 128, training: {updates: 18500, batch: 256}}
    policy: {width: 384, head_width: 128, history_width: 256, history_code: 64, training: {updates: 27000, batch: 1024, learning_rate: 3e-3}}
  widest:
    encoder: *encoder
    policy: {width: 512, depth: 3, head_width: 128, history_width: 256, history_code: 64, training: {updates: 14000, batch: 1024, learning_rate: 2e-3}}
