family:
  - {steps: 22000, slots: 48, updates: 2, capacity: 4e5, learning_rate: 1e-3, final_learning_rate: 2e-4, discount: 0.985, step_cost: 1}
family_draws: 2000
always_specialise: false
specialist: {steps: 3000, slots: 16, updates: 1, capacity: 6e4, learning_rate: 8e-4, final_learning_rate: 1e-4, discount: 0.985, step_cost: 1, disturbance: 0.2, calm: 0.5}
max_rounds: 3
selection_episodes: 5
floor: 380
reference_episodes: 50
