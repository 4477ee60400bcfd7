# Candidates for the `compact` preset, of like cost, with a fifth of its policy updates.
agents: [corro]
tasks: [Walker2d]
splits: [Val]
settings:
  cloning-0: {policy: {cloning_weight: 0, training: {updates: 6000}}}
  cloning-1: {policy: {cloning_weight: 1, training: {updates: 6000}}}
  cloning-10: {policy: {cloning_weight: 10, training: {updates: 6000}}}
  cloning-100: {policy: {cloning_weight: 100, training: {updates: 6000}}}
