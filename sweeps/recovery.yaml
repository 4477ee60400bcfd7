# The paper's tasks, learned from data with mistakes in it.
agents: [dadp-plus, dadp, bc]
dataset: recovery
seeds: [0, 1, 2]
