family:
  - {steps: 16000, slots: 32, updates: 2, capacity: 2e5, learning_rate: 1e-3, final_learning_rate: 2e-4, discount: 0.97}
always_specialise: false
specialist: {steps: 1500, slots: 12, updates: 1, capacity: 1e4, learning_rate: 2e-4, final_learning_rate: 4e-5, discount: 0.97}
max_rounds: 1
selection_episodes: 5
floor: 800
reference_episodes: 50
