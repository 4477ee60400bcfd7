# DADP and plain diffusion, with 8 times the arithmetic of `compact`.
agents: [dadp, diffusion]
tasks: [Walker2d]
preset: large
