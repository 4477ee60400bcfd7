family:
  - {steps: 24000, slots: 18, updates: 2, capacity: 3e5, learning_rate: 1e-3, final_learning_rate: 5e-4, discount: 0.98, least_scale: 0.1, restart_every: 80}
share_test_bodies: true
branch_by: finger_scale
branch_edges: []
branch:
  # First open the door, then stop slamming it.
  - {steps: 12000, slots: 18, updates: 2, capacity: 1.2e5, learning_rate: 6e-4, final_learning_rate: 2e-4, discount: 0.98, slam_cost: 100, restart_every: 100}
specialist: {steps: 1500, slots: 12, updates: 2, capacity: 6e4, learning_rate: 2e-4, final_learning_rate: 3e-5, discount: 0.98, slam_cost: 100, restart_every: 100}
max_rounds: 5
selection_episodes: 50
floor: 3150
reference_episodes: 200
