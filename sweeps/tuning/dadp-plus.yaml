# Candidates for the `compact` preset. They change only how it acts, so all train the same weights.
agents: [dadp-plus]
tasks: [Walker2d, Hopper, Relocate]
splits: [IID, Val]
settings:
  memory-10: {trust: 0.1, memory: 10, averages: bodies}
  memory-100: {trust: 0.01, memory: 100, averages: bodies}
  memory-1000: {trust: 0.02, memory: 1000, averages: bodies}
  actions: {trust: 0.01, memory: 100, averages: actions}
  actions-1000: {}  # The preset.
