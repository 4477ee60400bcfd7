family:
  - {steps: 20000, slots: 55, updates: 2, capacity: 3e5, learning_rate: 1e-3, final_learning_rate: 7e-4, step_cost: 0.95}
share_test_bodies: true
branch_by: friction
branch_edges: [0.85, 1.06]
branch:
  # First speed, then balance: a hopper that starts with balance settles for small, slow hops.
  - {steps: 9000, slots: 54, updates: 2, capacity: 2e5, learning_rate: 6e-4, final_learning_rate: 1e-4, step_cost: 0.9, disturbance: 0.1, calm: 0.3, smoothness: 0.1}
  - {steps: 9000, slots: 36, updates: 2, capacity: 1e5, learning_rate: 8e-4, final_learning_rate: 1e-4, discount: 0.995, reward_cap: 4.5, disturbance: 0.1, calm: 0.3, smoothness: 0.1}
specialist: {steps: 1000, slots: 20, updates: 1, capacity: 6e4, learning_rate: 2e-4, final_learning_rate: 4e-5, discount: 0.995, reward_cap: 4.5, disturbance: 0.1, calm: 0.5, smoothness: 0.1}
max_rounds: 8
selection_episodes: 16
floor: 3000
reference_episodes: 50
