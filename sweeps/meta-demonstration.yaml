# The runs of meta.yaml in the track `demonstration`. With the same --out, nothing trains again.
suite: meta
agents: [meta-dt, prompt-dt, unicorn, focal, corro]
seeds: [0, 1, 2]
demonstration: true
