suite: rewired
agents: dadp
settings:
  lag-1: {encoder.lag: 1}
  z-only: {policy.conditioned: true, policy.ignores_history: true}
  filter-z-conditioned: {kalman: compact, policy.conditioned: true}
