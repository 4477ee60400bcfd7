# Candidates for the `compact` preset, of like cost, with a fifth of its policy updates.
agents: [prompt-dt]
tasks: [Walker2d]
splits: [Val]
settings:
  context-2: {policy: {context: 2, width: 64, training: {updates: 5000, batch: 96}}}
  context-4: {policy: {context: 4, width: 64, training: {updates: 5000, batch: 64}}}
  context-8: {policy: {context: 8, width: 64, training: {updates: 5000, batch: 40}}}
  wide: {policy: {context: 2, width: 96, training: {updates: 5000, batch: 48}}}
