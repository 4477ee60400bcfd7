# DADP's compact encoder. The paper has no such method, so there is no `paper` preset.
compact:
  history: 16
  horizon: 1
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
    head_width: 32
    guidance: 0.1
    conditioned: true
    ignores_history: true
    memory: 1000
    jitter: 0.1
    steps: 2
    output: clean
    history_code: 32
    training:
      {updates: 40000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01}
