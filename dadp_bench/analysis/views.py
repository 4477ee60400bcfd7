"""One agent on one task, and each look that `analyze` takes at it."""

import json
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from dadp_bench.analysis import figures
from dadp_bench.analysis.belief import belief_path, belief_plot
from dadp_bench.analysis.contexts import (
    Contexts,
    apply_to,
    context_length,
    cut_contexts,
    make_policy,
    play,
)
from dadp_bench.analysis.gaits import make_camera, save_gaits
from dadp_bench.analysis.probe import Probe, probe
from dadp_bench.analysis.switch import reward_plot, save_film
from dadp_bench.core.bodies import resolve
from dadp_bench.core.domain import Domain
from dadp_bench.core.registry import get_task
from dadp_bench.players.resolve import find_agent
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.plots import save_plot
from dadp_bench.protocol.agent import task_info
from dadp_bench.protocol.episodes import Episode

MAX_EPISODES = 100
PROBED, PLOTTED = 20_000, 1000
"""Contexts in a probe, and in a t-SNE plot."""


class Views:
    """`policy` plays the episodes that the agent then reads, `episodes` of them on each body."""

    def __init__(
        self, agent: str, task: str, checkpoint: Path | None, seed: int, threads: int | None
    ) -> None:
        self.task, self._name, self._seed, self._threads = get_task(task), agent, seed, threads
        self._agent = find_agent(agent, task_info(self.task), checkpoint, purpose="inspecting")
        self._title = f"{agent} on {self.task.name}"

    def probe(self, policy: str, episodes: int, out: Path | None = None) -> Probe:
        contexts = self._contexts(policy, episodes, context_length(self._agent), PROBED)
        found = probe(self.task, contexts, apply_to(self._agent, contexts), self._seed)
        if out:
            record = {"format": 1, "task": self.task.name, "agent": self._name, "policy": policy}
            record |= {"episodes": episodes, "seed": self._seed, **found._asdict()}
            write_text(out, json.dumps(record, indent=1) + "\n")
        return found

    def representations(self, policy: str, episodes: int) -> Figure:
        contexts = self._contexts(policy, episodes, context_length(self._agent), PLOTTED)
        title, codes = f"{self._title}: representations by body", apply_to(self._agent, contexts)
        return figures.representations(title, codes, contexts.domains, self._seed)

    def adaptation(self, policy: str, episodes: int, split: str | None, index: int) -> Figure:
        bodies, length = self._bodies(split, [index]), context_length(self._agent)
        own = cut_contexts(play(self._agent, bodies, 1, self._seed, self._threads), length, 60)
        known = self._contexts(policy, episodes, length, PLOTTED)
        codes, own_codes = (apply_to(self._agent, contexts) for contexts in (known, own))
        title = f"{self._title} {bodies[0].name}"
        return figures.adaptation(title, codes, known.domains, own_codes, own.steps, self._seed)

    def denoising(self, policy: str, episodes: int) -> Figure:
        length = context_length(self._agent, "denoising_path") + 1
        contexts = self._contexts(policy, episodes, length, PLOTTED // 2)
        paths = apply_to(self._agent, contexts, "denoising_path", axes=3)
        title = f"{self._title}: denoising, coloured by body"
        return figures.denoising(title, paths, contexts.domains, self._seed)

    def belief(self, split: str | None, index: int) -> Figure:
        """By default on the split that switches, if the task has one."""
        switching = (own.name for own in self.task.splits.values() if own.switches)
        (body,) = self._bodies(split or next(switching, None), [index])
        (episode,) = play(self._agent, [body], 1, self._seed, self._threads)
        path, title = belief_path(self._agent, episode), f"{self._title} {body.name}"
        return belief_plot(title, path, episode.body.switched_at)

    def gaits(self, split: str | None, indices: Sequence[int] | None, out: Path) -> list[Domain]:
        bodies = self._bodies(split, indices)
        with make_camera(self.task) as camera:
            save_gaits(camera, play(self._agent, bodies, 1, self._seed, self._threads), out)
        return bodies

    def switch(
        self, beside: Sequence[str], indices: Sequence[int] | None, episodes: int, out: Path
    ) -> None:
        """A film of the first of the bodies if `out` is a GIF, or else a plot over all of them."""
        split = next((one for one in self.task.splits.values() if one.switches), None)
        if split is None:
            raise InputError(f"{self.task.name} has no split that switches. Try Walker2dRewired.")
        if not 1 <= episodes <= MAX_EPISODES:
            raise InputError(f"--episodes must be from 1 to {MAX_EPISODES}.")
        bodies = self._bodies(split.name, indices or range(len(split.domains)))
        others = {name: make_policy(name, self.task) for name in beside}
        if self._name in others:
            raise InputError(f"{self._name} is given twice. Leave it out of --beside.")

        def played(domains: Sequence[Domain], count: int) -> dict[str, list[Episode]]:
            agents = ({self._name: self._agent} | others).items()
            return {
                name: play(one, domains, count, self._seed, self._threads) for name, one in agents
            }

        if out.suffix.lower() != ".gif":
            save_plot(reward_plot(played(bodies, episodes)), out)
            return
        with make_camera(self.task) as camera:
            save_film(camera, {name: one[0] for name, one in played(bodies[:1], 1).items()}, out)

    def _contexts(self, policy: str, episodes: int, length: int, total: int) -> Contexts:
        if not 2 <= episodes <= MAX_EPISODES:
            raise InputError(f"--episodes must be from 2 to {MAX_EPISODES}.")
        player, bodies = make_policy(policy, self.task), self.task.training.domains
        played = play(player, bodies, episodes, self._seed, self._threads)
        return cut_contexts(played, length, min(100, max(1, total // len(played))))

    def _bodies(self, typed: str | None, indices: Sequence[int] | None) -> list[Domain]:
        split = self.task.scored_split(typed) if typed else self.task.training
        spread = [(len(split.domains) - 1) * third // 3 for third in range(4)]
        return [resolve(self.task, split, index) for index in dict.fromkeys(indices or spread)]
