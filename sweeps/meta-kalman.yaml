# `kalman` on the data of meta.yaml.
suite: meta
agents: [kalman]
dataset: medium
preset: medium
seeds: [0, 1, 2]
