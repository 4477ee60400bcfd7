suite: rewired
agents: [dadp-plus, dadp, diffusion, bc, prompt-dt, meta-dt, corro]
seeds: [0, 1, 2]
