# The policy is `oracle`'s. The paper has no such method, so there is no `paper` preset.
compact:
  trust: 0.02
  memory: 1000
  averages: actions
  policy:
    width: 192
    depth: 2
    training: {updates: 30000, batch: 512, opening_share: 0.2, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01}
  dynamics:
    width: 128
    depth: 2
    training: {updates: 15000, batch: 512, opening_share: 0.3, optimiser: soap, learning_rate: 4e-3, decay: linear, warmup: 0.02, weight_decay: 0.01, clip: 5}
  tasks:
    # Every agent gets about three minutes of one core on these.
    HalfCheetahRewired: &rewired
      flips: 0.01
      trust: 1
      policy: {training: {updates: 8500}}
      dynamics: {training: {updates: 11000}}
    Walker2dRewired: *rewired
    AntRewired: *rewired
