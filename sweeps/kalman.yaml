# One agent on every suite. It trains on `recovery` data by default.
agents: [kalman]
suite: all
seeds: [0, 1, 2]
