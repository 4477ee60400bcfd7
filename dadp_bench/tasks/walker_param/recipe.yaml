family:
  - {steps: 30000, slots: 48, updates: 2, capacity: 5e5, learning_rate: 1e-3, final_learning_rate: 1e-4, discount: 0.98, step_cost: 0.5, ends_at_fall: true}
family_draws: 2000
always_specialise: false
specialist: {steps: 2000, slots: 16, updates: 1, capacity: 6e4, learning_rate: 3e-4, final_learning_rate: 5e-5, discount: 0.98, step_cost: 0.5, ends_at_fall: true}
max_rounds: 3
selection_episodes: 5
floor: 420
reference_episodes: 50
