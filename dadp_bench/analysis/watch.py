"""`watch`: one episode of any agent on any body, in a window or as a film."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dadp_bench.analysis.films import SUFFIXES, save_film, steps_per_frame
from dadp_bench.core.bodies import custom_domain, resolve, sound, with_changes
from dadp_bench.core.domain import Domain
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.single import DomainEnv
from dadp_bench.experts.demonstrations import demonstrations
from dadp_bench.players.resolve import one_player
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.extras import require
from dadp_bench.plumbing.files import check_suffix
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.portable.file import release
from dadp_bench.protocol.agent import Agent, ContextAgent, DemonstrationAgent, PrivilegedAgent
from dadp_bench.protocol.episodes import checked_actions

MAX_SIZE = 2048


class Watched(NamedTuple):
    steps: int
    episode_return: float
    fell: bool


def watch(
    agent: Any,
    task: str | None = None,
    out: str | Path | None = None,
    *,
    checkpoint: str | Path | None = None,
    split: str | None = None,
    domain: int = 0,
    shifts: Mapping[str, Any] | None = None,
    at: int = 0,
    seconds: float | None = None,
    size: int = 400,
    seed: int = 0,
) -> Watched:
    """Show one episode in a window, or film it.

    Args:
        agent: Anything that `evaluate` takes.
        task: By default, that of the checkpoint or the policy file.
        out: A file that ends in .mp4 or .gif. Without it, a window opens.
        checkpoint: With a name, a folder that `train` wrote.
        split: By default the first test split, OOD.
        domain: The body's index in that split.
        shifts: Values that replace the body's, such as `{"motor2": 0}`.
        at: The step from which they hold.
        seconds: The most to show. By default, the whole episode.
        size: Of the picture's sides, in pixels.
        seed: Fixes the start state.
    """
    if out is not None:
        check_suffix(out := Path(out), *SUFFIXES)
        require(*["imageio_ffmpeg"] * (out.suffix.lower() == ".mp4"))
    if not (16 <= size <= MAX_SIZE and (seconds is None or seconds > 0)):
        raise InputError(f"Give a size from 16 to {MAX_SIZE} pixels, and seconds above 0.")
    _, player = one_player(agent, task, checkpoint)
    own = working_task(player.task)
    if not own.render_modes:
        raise InputError(f"{own.name} cannot be drawn. Give it `render_modes` and `draw`.")
    body = resolve(own, own.scored_split(split) if split else own.headline_split, domain)
    if shifts and at:
        body = sound(with_changes(body, {at: shifts}))
    elif shifts:
        body = sound(custom_domain(own, body.to_dict() | own.checked(shifts)))
    if out is None and "human" not in own.render_modes:
        raise InputError(f"{own.name} has no window. Film it, with --out FILE.gif.")
    steps = max(1, round(min(own.horizon, (seconds or np.inf) / own.step_seconds)))
    stride = steps_per_frame(own.step_seconds)
    with closing(DomainEnv(own, domain=body, width=size, height=size)) as env:
        episode = _Episode(env, body, player.agent, "human" if out is None else "rgb_array")
        try:
            frames = episode.frames(steps, stride, seed)
            if out is None:
                _keep_time(frames, stride * own.step_seconds)
            else:
                save_film(frames, stride * own.step_seconds, out)
        finally:
            release(player.agent)
    return episode.outcome


class _Episode:
    def __init__(self, env: DomainEnv, body: Domain, agent: Agent, mode: str) -> None:
        self._env, self._body, self._agent, self._mode = env, body, agent, mode
        self.outcome = Watched(0, 0.0, False)

    def frames(self, steps: int, stride: int, seed: int) -> Iterator[Any]:
        env, agent = self._env, self._agent
        observation, reward, told = env.reset(seed=seed)[0], 0.0, None
        agent.reset(1, seed)
        if isinstance(agent, ContextAgent):
            agent.change_body(0)
        if isinstance(agent, DemonstrationAgent):
            agent.demonstrate(0, demonstrations([self._body], seed)[self._body])
        yield env.draw(self._mode)
        with progress_bar(steps, env.task.name, "step") as bar:
            for step in range(steps):
                if isinstance(agent, PrivilegedAgent) and told != env.domain:
                    agent.reveal_body(0, told := env.domain)
                answer = agent.act(observation[None], np.array([reward]), np.array([step == 0]))
                busy, counts = np.ones(1, bool), np.array([step])
                action = checked_actions(answer, env.task.action_size, busy, counts)[0]
                observation, reward, fell, _, _ = env.step(action)
                self.outcome = Watched(step + 1, self.outcome.episode_return + reward, fell)
                bar.update()
                if fell or (step + 1) % stride == 0:
                    yield env.draw(self._mode)
                if fell:
                    return


def _keep_time(frames: Iterable[Any], seconds_each: float) -> None:
    due = time.monotonic()
    for _ in frames:
        due = max(due + seconds_each, time.monotonic())
        time.sleep(max(0, due - time.monotonic()))
