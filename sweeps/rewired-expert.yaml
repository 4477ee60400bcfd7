suite: rewired
agents: dadp
dataset: expert
