# How much of `kalman` is its data? These are the paper's tasks and the paper's kind of data.
agents: [kalman]
dataset: expert
