# Does value learning help on `mixed` data? `focal` is the best actor-critic on `medium`'s IID.
suite: meta
agents: [focal, bc]
dataset: mixed
