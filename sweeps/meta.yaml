# Meta-DT's six tasks, learned from their `medium` data.
suite: meta
agents: [dadp, meta-dt, prompt-dt, unicorn, focal, corro, bc]
seeds: [0, 1, 2]
