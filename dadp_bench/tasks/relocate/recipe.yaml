curriculum:
  - {finger_scale: 1.0, rounds: 28}
  - {finger_scale: 0.75, rounds: 20}
  - {finger_scale: 0.62, rounds: 8}
  - {finger_scale: 0.5, rounds: 20}
  - {finger_scale: 0.42, rounds: 8}
  - {finger_scale: 0.35, rounds: 18}
  - {finger_scale: 0.25, rounds: 20}
  - {finger_scale: 0.18, rounds: 10}
  - {finger_scale: 0.125, rounds: 24}
imitation: {rounds: 10, episodes: 60, updates: 6000, learning_rate: 2e-3, disturbance: 0.05}
reference_episodes: 200
