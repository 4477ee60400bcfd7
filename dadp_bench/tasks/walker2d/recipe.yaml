family:
  - {steps: 26000, slots: 55, updates: 2, capacity: 1e6, learning_rate: 1e-3, final_learning_rate: 1e-3, step_cost: 0.9}
  - {steps: 36000, slots: 110, updates: 2, capacity: 5e5, learning_rate: 1e-3, final_learning_rate: 7e-4, step_cost: 0.9, draft: true}
share_test_bodies: true
branch_by: torso_length
branch_edges: [0.38, 0.56]
branch:
  # First speed, then robustness.
  - {steps: 22000, slots: 72, updates: 2, capacity: 3e5, learning_rate: 7e-4, final_learning_rate: 3e-4, step_cost: 0.9, disturbance: 0.15, smoothness: 0.1, draft: true}
  - {steps: 8000, slots: 54, updates: 2, capacity: 1.2e5, learning_rate: 5e-4, final_learning_rate: 1e-4, step_cost: 0.9, disturbance: 0.25, smoothness: 0.25}
specialist: {steps: 3100, slots: 20, updates: 1, capacity: 6e4, learning_rate: 3e-4, final_learning_rate: 4e-5, step_cost: 0.9, disturbance: 0.25, calm: 0.5, smoothness: 0.25}
max_rounds: 8
selection_episodes: 16
floor: 4500
reference_episodes: 50
