# The agents that train in the simulator, with and without an estimate of the body.
agents: [rma, dr]
seeds: [0, 1, 2]
