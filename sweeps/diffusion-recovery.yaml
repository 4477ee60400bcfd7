# DADP with no z, on the data that filter-z.yaml learns from.
agents: [diffusion]
tasks: [Walker2d]
dataset: recovery
