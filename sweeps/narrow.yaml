# The paper's Transformer encoder and DiT, at a size that one core can train.
agents: [dadp]
tasks: [HalfCheetah]
preset: narrow
splits: [IID, OOD]
