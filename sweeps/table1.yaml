# The paper's Table 1 on every scored task, with our own agent, and cloning and its oracle as bounds.
agents: [dadp, dadp-plus, diffusion, corro, prompt-dt, meta-dt, bc, oracle]
seeds: [0, 1, 2]
