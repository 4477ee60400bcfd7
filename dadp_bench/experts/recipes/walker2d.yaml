families:
  - {steps: 74946, slots: 55, updates: 2, capacity: 1e6, learning_rate: 1e-3, final_learning_rate: 1e-3, step_cost: 0.9}
branch_by: torso_length
branch_edges: [0.38, 0.56]
branch: {steps: 26000, slots: 54, updates: 2, capacity: 3e5, learning_rate: 7e-4, final_learning_rate: 2.5e-4, step_cost: 0.9}
specialist: {steps: 2600, slots: 24, updates: 2, capacity: 6e4, learning_rate: 6e-4, final_learning_rate: 1e-4, step_cost: 0.9, disturbance: 0.2}
max_rounds: 4
selection_episodes: 16
floor: 4500
reference_episodes: 50
