# Does value learning help on `mixed` data? This has a minute of one core, as meta-mixed-bc.yaml has.
suite: meta
agents: [focal]
dataset: mixed
settings:
  short: {policy: {width: 128, cloning_weight: 1, context_from: episode, training: {updates: 2800, opening_share: 0.2}}}
