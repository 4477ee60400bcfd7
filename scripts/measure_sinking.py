"""Print how far Walker2d's feet sink into the floor: python scripts/measure_sinking.py"""

from typing import Any

import gymnasium as gym
import numpy as np

import dadp_bench
from dadp_bench.plumbing.text import text_table

BODY, EPISODES = 24, 20


def deepest(env: Any, agent: Any, body: dict[str, float]) -> float:
    """In centimetres, over every step of every episode."""
    depth = 0.0
    for seed in range(EPISODES):
        obs, reward, first, ended = env.reset(seed=seed)[0], 0.0, True, False
        agent.reset(1, seed)
        if isinstance(agent, dadp_bench.PrivilegedAgent):
            agent.reveal_body(0, body)
        while not ended:
            action = agent.act(np.float32(obs[None]), np.array([reward]), np.array([first]))[0]
            obs, reward, fell, cut, _ = env.step(action)
            depth = max(depth, -env.unwrapped.data.contact.dist.min(initial=0))
            first, ended = False, fell or cut
    return 100 * depth


def main() -> None:
    ours: Any = gym.make("DADP-Walker2d-IID-v0", domain=BODY)
    stock: Any = gym.make("Walker2d-v5")
    body = ours.unwrapped.domain
    for foot in ("foot_geom", "foot_left_geom"):
        stock.unwrapped.model.geom(foot).friction[0] = body["friction"]
    agents = [dadp_bench.make_agent(name, "Walker2d") for name in ("random", "expert")]
    rows = [
        [label, *(f"{deepest(env, agent, body):.1f} cm" for agent in agents)]
        for label, env in ((f"`IID` {BODY}", ours), ("Walker2d-v5", stock))
    ]
    headers = [f"At friction {body['friction']:g}", "Random actions", f"The expert of `IID` {BODY}"]
    print(text_table(rows, headers, labels=1, style="pipe"))


if __name__ == "__main__":
    main()
