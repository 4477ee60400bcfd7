# Beyond the paper: learning from noisy episodes, labelled with the expert's clean actions.
agents: [dadp, bc, dadp-plus]
tasks: [Walker2d, HalfCheetah]
dataset: noisy
settings:
  clean-actions: {clean_actions: true}
