# The agents that train in the simulator, with and without an estimate of the body.
agents: [rma, dr]
suite: [bodies, rewired, quadruped]
seeds: [0, 1, 2]
