suite: rewired
agents: dadp
seeds: [0, 1, 2]
settings:
  lag-1: {encoder.lag: 1}
  z-only: {policy.conditioned: true, policy.ignores_history: true}
