# Not good enough yet for references: the smallest hand succeeds in well under 90% of episodes.
family:
  - {steps: 24000, slots: 18, updates: 2, capacity: 3e5, learning_rate: 1e-3, final_learning_rate: 5e-4, discount: 0.98, least_scale: 0.1}
branch_by: finger_scale
branch_edges: []
branch:
  # First open the door, then stop slamming it.
  - {steps: 15000, slots: 18, updates: 2, capacity: 8e4, learning_rate: 7e-4, final_learning_rate: 2e-4, discount: 0.98, slam_cost: 250, smoothness: 0.05}
specialist: {steps: 1600, slots: 12, updates: 2, capacity: 6e4, learning_rate: 2e-4, final_learning_rate: 3e-5, discount: 0.98, slam_cost: 250, smoothness: 0.05}
max_rounds: 5
selection_episodes: 50
floor: 2800
reference_episodes: 200
