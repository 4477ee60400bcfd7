# The rival of meta-mixed.yaml.
suite: meta
agents: [bc]
dataset: mixed
