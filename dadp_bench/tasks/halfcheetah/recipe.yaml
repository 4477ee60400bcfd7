family:
  - {steps: 30000, slots: 55, updates: 2, capacity: 5e5, learning_rate: 1e-3, final_learning_rate: 8e-4, discount: 0.98}
share_test_bodies: true
branch_by: front_shin_length
branch_edges: [0.14, 0.28]
branch:
  - {steps: 34000, slots: 48, updates: 2, capacity: 2e5, learning_rate: 9e-4, final_learning_rate: 4e-4, discount: 0.98, smoothness: 0.02}
specialist: {steps: 2000, slots: 12, updates: 2, capacity: 4e4, learning_rate: 5e-4, final_learning_rate: 5e-5, discount: 0.98, disturbance: 0.05, calm: 0.5, smoothness: 0.05}
max_rounds: 4
selection_episodes: 5
floor: 3200
reference_episodes: 50
