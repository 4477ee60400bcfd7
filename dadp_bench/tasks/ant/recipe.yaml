family:
  - {steps: 70000, slots: 55, updates: 2, capacity: 1e6, learning_rate: 1e-3, final_learning_rate: 6e-4, step_cost: 0.3, draft: true}
share_test_bodies: true
branch_by: leg1_scale
branch_edges: [0.65, 1.2]
branch:
  - {steps: 25000, slots: 48, updates: 2, capacity: 3e5, learning_rate: 6e-4, final_learning_rate: 3e-4, step_cost: 0.3, smoothness: 0.05, draft: true}
specialist: {steps: 1300, slots: 12, updates: 2, capacity: 6e4, learning_rate: 4e-4, final_learning_rate: 4e-5, smoothness: 0.1}
max_rounds: 12
selection_episodes: 10
floor: 2800
reference_episodes: 50
