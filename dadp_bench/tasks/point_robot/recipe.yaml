family:
  - {steps: 8000, slots: 64, updates: 1, capacity: 1e5, learning_rate: 2e-3, final_learning_rate: 2e-5, discount: 0.8}
family_draws: 2000
always_specialise: false
specialist: {steps: 1000, slots: 12, updates: 1, capacity: 2e3, learning_rate: 1e-4, final_learning_rate: 1e-5, discount: 0.8}
max_rounds: 1
selection_episodes: 1
floor: -7
reference_episodes: 50
