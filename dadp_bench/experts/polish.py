"""A last search on a specialist's output layer.

An Adroit observation has no speeds, so a critic cannot tell how hard the door was flung, nor where
it will come to rest. Whole episodes can.
"""

import numpy as np

from dadp_bench.envs.domains import Domain
from dadp_bench.experts.policy import ExpertAgent, Weights, last_hidden
from dadp_bench.experts.recipe import Search
from dadp_bench.experts.search import Tuning
from dadp_bench.protocol.agent import task_info
from dadp_bench.protocol.episodes import run_episodes, starts_for

ARM_ACTIONS = 6
DIRECTIONS = 8
"""Principal directions of the last hidden layer, along which the arm's actions may change."""
OPENING_STEPS = 50
"""Those directions are taken from the steps in which the work is done."""
SPREAD = 0.12


def polish(
    shipped: Weights, domain: Domain, search: Search, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    weights = {name: value.astype(np.float32) for name, value in shipped.items()}
    agent, starts = ExpertAgent(task_info(domain.task), weights), starts_for([domain], 20, "polish")
    seen = [one.observations[:OPENING_STEPS] for one in run_episodes(agent, starts, threads=1)]
    hidden = last_hidden(weights, np.concatenate(seen))
    centre = hidden.mean(axis=0)
    _, sizes, directions = np.linalg.svd(hidden - centre, full_matrices=False)
    whitening = directions[:DIRECTIONS].T * np.sqrt(len(hidden)) / sizes[:DIRECTIONS]
    actions = len(weights["bias2"])

    def policy(numbers: np.ndarray, observation: np.ndarray, previous: np.ndarray) -> np.ndarray:
        hidden = last_hidden(weights, observation)
        raw = hidden @ weights["weight2"] + weights["bias2"] + numbers[:, :actions]
        gains = numbers[:, actions:].reshape(-1, DIRECTIONS, ARM_ACTIONS)
        raw[:, :ARM_ACTIONS] += np.einsum("bd,bda->ba", (hidden - centre) @ whitening, gains)
        return np.tanh(raw)

    spread = np.repeat([2 * SPREAD, SPREAD], [actions, DIRECTIONS * ARM_ACTIONS])
    tuning, mean = Tuning(domain, search, policy, spread), np.zeros(len(spread))
    for count in range(1, search.rounds + 1):
        mean, spread, reached = tuning.round(mean, spread, rng)
        progress = f"{domain.name} polish {count}/{search.rounds}"
        print(f"{domain.task} {progress}: {reached:.0%} of episodes end at the goal", flush=True)
    change = np.zeros_like(weights["weight2"])
    change[:, :ARM_ACTIONS] = whitening @ mean[actions:].reshape(DIRECTIONS, ARM_ACTIONS)
    weights["weight2"] += change
    weights["bias2"] += mean[:actions] - centre @ change
    return {name: value.astype(np.float16) for name, value in weights.items()}
