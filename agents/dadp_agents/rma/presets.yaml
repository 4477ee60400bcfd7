compact:
  width: 256
  estimate: {width: 128, fading: 0.995, learning_rate: 1e-4}
  imitation:
    {rounds: 14, slots: 128, steps: 200, updates: 400, batch: 512, learning_rate: 3e-3, noise: 0.1, kept_rounds: 8, longest: 400, teacher: nearest, drawn: 0}
  reinforcement:
    rounds: 280
    slots: 256
    steps: 64
    epochs: 3
    batch: 2048
    divergence: 0.02
    critic_rate: 1e-3
    warmup: 10
    noise: 0.15
    final_noise: 0.08
    discount: 0.995
    trace: 0.95
    clip: 0.2
    drawn: 0.7
    validate_every: 40
  # Slower physics gets fewer rounds.
  tasks:
    HalfCheetah:
      reinforcement: {rounds: 360, noise: 0.1, final_noise: 0.04, discount: 0.99, trace: 0.9, divergence: 0.04}
    Hopper: {reinforcement: {rounds: 200, noise: 0.12, final_noise: 0.05, reward_cap: 5}}
    Ant: {reinforcement: {rounds: 90, noise: 0.12, final_noise: 0.06, validate_every: 30}}
    Door:
      imitation: {rounds: 10, steps: 100, kept_rounds: 10, noise: 0.05, drawn: 0.5}
      reinforcement:
        {rounds: 25, steps: 48, batch: 1024, warmup: 5, noise: 0.05, final_noise: 0.03, discount: 0.98, validate_every: 5}
    # Its two specialists grasp differently, and a blend of them drops the ball.
    Relocate:
      imitation: {rounds: 12, steps: 100, kept_rounds: 12, noise: 0.02, drawn: 0.5, teacher: fixed}
      reinforcement:
        {rounds: 60, steps: 48, batch: 1024, warmup: 5, noise: 0.02, final_noise: 0.015, discount: 0.98, validate_every: 15}
    # The expert is right on any wiring, so imitation does most of the work.
    HalfCheetahRewired:
      estimate: {fading: 0.97}
      imitation: &rewired
        {rounds: 50, steps: 100, updates: 500, noise: 0.05, kept_rounds: 20, drawn: 0.7, teacher: expert}
      reinforcement:
        {rounds: 80, noise: 0.08, final_noise: 0.04, discount: 0.99, trace: 0.9, validate_every: 10}
    Walker2dRewired:
      estimate: {fading: 0.97}
      imitation: *rewired
      reinforcement: {rounds: 40, noise: 0.08, final_noise: 0.04, validate_every: 10}
    AntRewired:
      estimate: {fading: 0.97}
      imitation: {rounds: 20, steps: 100, updates: 500, longest: 200, drawn: 0.7, teacher: expert}
      reinforcement: {rounds: 30, noise: 0.12, final_noise: 0.06, warmup: 5, validate_every: 30}
    QuadrupedDamaged:
      width: 192
      estimate:
        {fading: 0.88, weighs_guesses: false, learning_rate: 3e-4, wiring: {width: 96, changes: 1e-3}}
      imitation: {rounds: 40, steps: 100, updates: 400, kept_rounds: 20, longest: 200, drawn: 0.7, teacher: expert}
      reinforcement:
        style: &style {bonus: 0.5, effort: 0.2, jerk: 0.2, states: [0.5, 0.5]}
        rounds: 400
        steps: 48
        batch: 2048
        discount: 0.98
        trace: 0.9
        divergence: 0.015
        longest: 200
        validate_every: 200
    QuadrupedRewired:
      estimate: {fading: 0.99, wiring: {width: 96, changes: 1e-3}}
      imitation:
        {rounds: 50, steps: 100, updates: 400, kept_rounds: 30, longest: 100, drawn: 0.7, teacher: expert}
      reinforcement:
        {style: *style, rounds: 60, steps: 48, noise: 0.1, discount: 0.98, trace: 0.9, divergence: 0.005, longest: 200, validate_every: 60}

# PPO alone, for a task that has no experts. `train` chooses it there.
scratch:
  width: 128
  estimate: {width: 128, fading: 0.995, learning_rate: 1e-3}
  reinforcement:
    rounds: 400
    slots: 128
    steps: 32
    epochs: 3
    batch: 1024
    first_rate: 3e-4
    divergence: 0.03
    critic_rate: 1e-3
    warmup: 2
    noise: 0.5
    final_noise: 0.15
    discount: 0.99
    trace: 0.95
    clip: 0.2
    drawn: 1
    sensor_noise: 0.03
    validate_every: 100

# The same, but told the body: for `dadp-bench experts adopt`.
teacher:
  base: scratch
  told: true
  tasks:
    QuadrupedDamaged:
      width: 192
      reinforcement:
        style: *style
        rounds: 1200
        slots: 256
        steps: 24
        batch: 1536
        noise: 0.35
        final_noise: 0.1
        discount: 0.98
        trace: 0.9
        divergence: 0.04
        longest: 200
        sensor_noise: 0
        validate_every: 400
    QuadrupedRewired:
      reinforcement:
        {style: *style, rounds: 450, slots: 256, steps: 24, batch: 1536, noise: 0.35, final_noise: 0.12, discount: 0.98, trace: 0.9, divergence: 0.04, sensor_noise: 0, validate_every: 450}
