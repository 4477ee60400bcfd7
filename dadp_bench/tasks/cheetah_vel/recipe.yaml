family:
  - {steps: 22000, slots: 48, updates: 2, capacity: 3e5, learning_rate: 1.2e-3, final_learning_rate: 1e-4, discount: 0.95}
family_draws: 2000
always_specialise: false
specialist: {steps: 1500, slots: 12, updates: 1, capacity: 1e4, learning_rate: 2e-4, final_learning_rate: 4e-5, discount: 0.95}
max_rounds: 1
selection_episodes: 5
floor: -100
reference_episodes: 50
