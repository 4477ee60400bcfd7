"""`profile`: where a policy breaks, as one shift at a time moves away from its bodies."""

from collections.abc import Sequence
from itertools import cycle, groupby, islice
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from dadp_bench.analysis.settings import Setting, settings_for
from dadp_bench.core.domain import Domain
from dadp_bench.core.task import Task
from dadp_bench.envs.contract import working_task
from dadp_bench.players.resolve import one_player
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.plots import save_plot
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.plumbing.text import in_format, titled_table
from dadp_bench.plumbing.threads import limited_to
from dadp_bench.portable.file import release
from dadp_bench.protocol.agent import Agent, task_info
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.random_agent import RandomAgent
from dadp_bench.protocol.starts import Start
from dadp_bench.scores.statistics import Estimate, mean_of, percent_of

EPISODES, MAX_EPISODES = 30, 10_000
ENOUGH_BODIES = 10
"""With so many, intervals are over bodies. With fewer, they are over episodes."""
UNSHIFTED = Setting("none")


class Line(NamedTuple):
    setting: Setting
    mean_return: float | None
    kept: Estimate | None
    """In percent. None if the body is unsound, or the agent has nothing to lose."""
    note: str = ""

    @property
    def label(self) -> str:
        return f"{self.setting.name} {self.setting.level}"


class Profile:
    """What `profile` returns. Print it, or call `to_text` or `plot`."""

    def __init__(
        self, title: str, unshifted: Estimate, random: Estimate, lines: Sequence[Line]
    ) -> None:
        self.title, self.unshifted, self.random, self.lines = title, unshifted, random, lines

    def to_text(self, format: str = "terminal") -> str:
        """In terminal, markdown, latex, csv or json."""
        return in_format(format, self._records, self._table)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self._table("html")

    def _table(self, format: str) -> str:
        rows = [
            [
                line.setting.name,
                line.setting.level,
                "-" if line.mean_return is None else f"{line.mean_return:z.1f}",
                "{:z.0f} [{:z.0f}, {:z.0f}]".format(*line.kept) if line.kept else "-",
            ]
            for line in self.lines
        ]
        notes = [
            f"With no shift it returns {self.unshifted.text()}, and random actions "
            f"{self.random.text()}. The share kept is of its lead over those. Intervals are 95%.",
            *(f"{line.label}: {line.note}." for line in self.lines if line.note),
        ]
        if not any(line.kept for line in self.lines):
            notes.append("It does not clearly beat random actions, so it has no lead to keep.")
        headers = ["shift", "level", "return", "kept %"]
        return titled_table(self.title, rows, headers, 2, notes, format)

    def _records(self) -> list[dict[str, Any]]:
        lines = Line(UNSHIFTED, self.unshifted.value, None), *self.lines
        return [
            {"shift": line.setting.name, "level": line.setting.value}
            | {"is_factor": line.setting.is_factor, "return": line.mean_return}
            | dict(zip(("kept", "low", "high"), line.kept or (None,) * 3, strict=True))
            | {"random_return": self.random.value, "note": line.note or None}
            for line in lines
        ]

    def plot(self, path: str | Path | None = None) -> Any:
        """A Matplotlib figure, with a bar for each line."""
        from matplotlib.figure import Figure

        figure = Figure((7, 1.2 + 0.24 * len(self.lines)), layout="constrained")
        axes, shifts = figure.subplots(), [*{line.setting.name: 0 for line in self.lines}]
        for row, line in enumerate(self.lines):
            if kept := line.kept:
                errors = [[kept.value - kept.low], [kept.high - kept.value]]
                colour = f"C{shifts.index(line.setting.name) % 10}"
                axes.barh(row, kept.value, xerr=errors, color=colour)
            elif line.note:
                axes.text(0, row, " not scored", va="center", color="0.4")
        axes.set_yticks(range(len(self.lines)), [line.label for line in self.lines])
        for end in (0, 100):
            axes.axvline(end, color="0.4", linestyle=":")
        axes.set(ylim=(len(self.lines) - 0.4, -0.6), xlabel="% of its unshifted lead that it keeps")
        figure.suptitle(fill(self.title, 80), parse_math=False, fontsize="medium")
        if path:
            save_plot(figure, Path(path))
        return figure


def profile(
    agent: Any,
    task: str | None = None,
    shifts: str | Sequence[str] | None = None,
    *,
    checkpoint: str | Path | None = None,
    split: str | None = None,
    episodes: int = EPISODES,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> Profile:
    """Move one shift at a time, and measure how much of its return an agent keeps.

    Args:
        agent: Anything that `evaluate` takes.
        task: By default, that of the checkpoint or the policy file.
        shifts: Names such as "push" or "motors", or levels such as "slope=15". By default, all
            of the task's shifts, and its masses, friction and damping.
        checkpoint: With a name, a folder that `train` wrote.
        split: Whose bodies are shifted. By default the first test split, OOD.
        episodes: At each level. All levels share their bodies and start states.
        seed: Fixes the start states.
        threads: Cores to use.
        progress: Whether to show a progress bar.
    """
    if not 2 <= episodes <= MAX_EPISODES:
        raise InputError(f"Ask for 2 to {MAX_EPISODES} episodes, not {episodes}.")
    name, player = one_player(agent, task, checkpoint, "long scoring")
    own = working_task(player.task)
    listed = own.scored_split(split) if split else own.headline_split
    if listed.switches:
        raise InputError(
            f"The bodies of {listed.name} change in mid-episode. Choose another split."
        )
    bodies = list(islice(cycle(listed.domains), episodes))
    settings = settings_for(own, [shifts] if isinstance(shifts, str) else shifts)
    steps = (len(settings) + 2) * episodes * own.horizon
    with limited_to(threads), progress_bar(steps, own.name, "step", show=progress) as bar:
        trial = _Trial(own, bodies, seed, bar.update)
        try:
            (random,) = trial.play(RandomAgent(task_info(own)), [UNSHIFTED])
            (usual,) = trial.play(player.agent, [UNSHIFTED])
            found = [
                outcome
                for _, group in groupby(settings, lambda setting: setting.name)
                for outcome in trial.play(player.agent, list(group))
            ]
        finally:
            release(player.agent)
    if isinstance(usual, str) or isinstance(random, str):
        cause = usual if isinstance(usual, str) else random
        raise InputError(f"{own.name} is unsound with no shift: {cause}. Correct its model.")
    lines = [_line(*pair, usual, random) for pair in zip(settings, found, strict=True)]
    title = f"{name} on {own.name}: {episodes} episodes of {listed.name} bodies at each level"
    return Profile(title, mean_of(usual), mean_of(random), lines)


def _line(setting: Setting, found: np.ndarray | str, usual: np.ndarray, random: np.ndarray) -> Line:
    if isinstance(found, str):
        return Line(setting, None, None, f"not scored, since {found}")
    has_lead = mean_of(usual - random).low > 0
    kept = percent_of(found - random, usual - random) if has_lead else None
    return Line(setting, float(found.mean()), kept)


class _Trial:
    def __init__(self, task: Task, bodies: Sequence[Domain], seed: int, on_steps: Any) -> None:
        self._task, self._bodies, self._seed, self._on_steps = task, bodies, seed, on_steps

    def play(self, agent: Agent, settings: Sequence[Setting]) -> list[np.ndarray | str]:
        """For each setting, the mean return of each unit, or else why it cannot be simulated."""
        places: dict[Start, list[tuple[int, int]]] = {}
        faults: dict[int, str] = {}
        for row, setting in enumerate(settings):
            shifted = [setting.on(body, at) for at, body in enumerate(self._bodies)]
            if cause := next(filter(None, (body.unsound for body in shifted)), None):
                faults[row] = cause
                self._on_steps(len(shifted) * self._task.horizon)
                continue
            for at, body in enumerate(shifted):
                places.setdefault(Start(body, 0, f"profile-{self._seed}"), []).append((row, at))
        returns = np.zeros((len(settings), len(self._bodies)))
        options = {"seed": self._seed, "on_steps": self._on_steps, "keep_faults": True}
        for episode in run_episodes(agent, list(places), **options) if places else ():
            for row, at in places[episode.start]:
                returns[row, at] = episode.total
                if episode.fault:
                    faults.setdefault(row, episode.fault)
        return [faults.get(row) or self._by_unit(own) for row, own in enumerate(returns)]

    def _by_unit(self, returns: np.ndarray) -> np.ndarray:
        units = np.array([body.index for body in self._bodies])
        if units.max() + 1 < ENOUGH_BODIES:
            return returns
        return np.bincount(units, returns) / np.bincount(units)
