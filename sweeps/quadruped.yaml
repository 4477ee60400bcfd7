# The agents that learn from the quadrupeds' `recovery` data.
agents: [kalman, dadp, bc]
suite: quadruped
seeds: [0, 1, 2]
