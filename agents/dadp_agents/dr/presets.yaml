# Those of `rma`, with no estimate.
compact:
  width: 256
  imitation:
    {rounds: 14, slots: 128, steps: 200, updates: 800, batch: 512, learning_rate: 2e-3, noise: 0.1, kept_rounds: 8, longest: 400, teacher: nearest}
  reinforcement:
    rounds: 400
    slots: 256
    steps: 64
    epochs: 3
    batch: 2048
    learning_rate: 6e-5
    critic_rate: 1e-3
    warmup: 20
    noise: 0.15
    final_noise: 0.08
    discount: 0.995
    trace: 0.95
    clip: 0.2
    drawn: 0.7
    validate_every: 20
  # Slower physics gets fewer rounds.
  tasks:
    Hopper: {reinforcement: {reward_cap: 4.5}}
    Ant: {reinforcement: {rounds: 180}}
    Door: {reinforcement: {rounds: 180}}
    Relocate: {imitation: {teacher: fixed}, reinforcement: {rounds: 180}}
