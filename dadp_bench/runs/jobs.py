"""What `evaluate` and `score` share: from an agent and its conditions to runs that are ready."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event
from typing import Any, NamedTuple

from dadp_bench.core.registry import get_task, select_suites
from dadp_bench.core.suite import Suite
from dadp_bench.core.variant import CONTROL, CONTROLS
from dadp_bench.experts.demonstrations import demonstrations, demonstrator
from dadp_bench.experts.fresh_bounds import fresh_bounds
from dadp_bench.experts.freshness import check_references
from dadp_bench.players.resolve import Player
from dadp_bench.portable.file import release
from dadp_bench.protocol.agent import Agent, DemonstrationAgent
from dadp_bench.protocol.evaluation import Conditions, bodies_to_score, evaluate_task, run_record
from dadp_bench.protocol.fresh import is_fresh
from dadp_bench.protocol.records import RunRecord
from dadp_bench.protocol.result import Result


class Job(NamedTuple):
    """One agent on one task."""

    name: str
    agent: Agent
    run: RunRecord
    conditions: Conditions
    splits: set[str]
    custom: list[dict[str, Any]]

    @property
    def label(self) -> str:
        return f"{self.run.task}, training seed {self.run.train_seed}"

    def play(self, stop: Event | None = None) -> Result:
        try:
            task, seed = self.run.task, self.run.train_seed
            is_drawn = any(is_fresh(get_task(task), split) for split in self.splits)
            bounds = fresh_bounds(get_task(task), self.conditions.seed) if is_drawn else ()
            run = self.agent, task, self.conditions, self.name, seed
            return evaluate_task(*run, stop, bounds, demonstrations)
        finally:
            release(self.agent)


def jobs_for(
    name: str, players: Sequence[Player], conditions: Conditions, suites: str | Sequence[str] | None
) -> list[Job]:
    """Suite by suite. All bad input is refused here, before anything runs."""
    return [
        _job(name, player, replace(conditions, suite=f"{suite.name}@{suite.version}"), suite)
        for suite, _ in select_suites([player.task for player in players], suites)
        for player in players
        if player.task in suite.tasks
    ]


def _job(name: str, player: Player, conditions: Conditions, suite: Suite) -> Job:
    task, train_seed, agent = player
    scored, custom = bodies_to_score(get_task(task), suite, conditions)
    if scored and get_task(task).has_experts:
        check_references(get_task(task))
    if isinstance(agent, DemonstrationAgent):
        demonstrator(get_task(task))  # A task with no experts has none.
    run = run_record(agent, task, train_seed, conditions.slots)
    splits = {body.split for body in scored + custom}
    if name.lower() in CONTROLS and run.settings.get(CONTROL) != name.lower():
        name = f"{name} (own)"  # Tables would take it for the control.
    return Job(name, agent, run, conditions, splits, [body.to_dict() for body in custom])
