# Rivals of `kalman` on Meta-DT's tasks, with its data and its training time.
suite: meta
agents: [dadp, bc]
dataset: recovery
preset: matched
seeds: [0, 1, 2]
