family:
  - {steps: 6000, slots: 24, updates: 2, capacity: 1e5, learning_rate: 1e-3, final_learning_rate: 2e-4, discount: 0.95}
specialist: {steps: 1000, slots: 12, updates: 1, capacity: 1e4, learning_rate: 2e-4, final_learning_rate: 4e-5, discount: 0.95}
max_rounds: 2
selection_episodes: 20
floor: 70
reference_episodes: 50
