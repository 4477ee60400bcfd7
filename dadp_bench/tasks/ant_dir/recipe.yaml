family:
  - {steps: 34000, slots: 48, updates: 2, capacity: 5e5, learning_rate: 1e-3, final_learning_rate: 4e-4, discount: 0.97, step_cost: 1, draft: true}
  - {steps: 4000, slots: 32, updates: 2, capacity: 1e5, learning_rate: 4e-4, final_learning_rate: 5e-5, discount: 0.97, step_cost: 1}
  - {steps: 10000, slots: 40, updates: 2, capacity: 1.5e5, learning_rate: 5e-4, final_learning_rate: 5e-5, discount: 0.98, step_cost: 0.5, ends_at_fall: true}
family_draws: 2000
always_specialise: false
specialist: {steps: 1500, slots: 12, updates: 1, capacity: 1e4, learning_rate: 2e-4, final_learning_rate: 4e-5, discount: 0.98, step_cost: 0.5, ends_at_fall: true}
max_rounds: 2
selection_episodes: 5
floor: 450
reference_episodes: 50
