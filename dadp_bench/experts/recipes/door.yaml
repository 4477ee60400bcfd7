family:
  - {steps: 24000, slots: 18, updates: 2, capacity: 3e5, learning_rate: 1e-3, final_learning_rate: 5e-4, discount: 0.98, least_scale: 0.1}
branch_by: finger_scale
branch_edges: [0.2, 0.3, 0.4, 0.6, 0.9]
branch:
  - {steps: 3000, slots: 10, updates: 2, capacity: 6e4, learning_rate: 5e-4, final_learning_rate: 3e-4, discount: 0.98, smoothness: 0.05}
specialist: {steps: 2000, slots: 10, updates: 2, capacity: 6e4, learning_rate: 3e-4, final_learning_rate: 4e-5, discount: 0.98, smoothness: 0.05}
max_rounds: 8
selection_episodes: 50
floor: 2900
reference_episodes: 200
