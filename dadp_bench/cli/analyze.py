"""`analyze`: probes, t-SNE plots, gaits, and scores against parameters."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dadp_bench.cli.options import (
    Arguments,
    Commands,
    add_command,
    add_group,
    add_list,
    add_threads,
    at_least,
    check_writable,
)
from dadp_bench.envs.registry import SCORED_SPLITS, TASKS
from dadp_bench.errors import InputError, choose

if TYPE_CHECKING:
    from dadp_bench.analysis.contexts import Contexts
    from dadp_bench.envs.domains import Domain

FIGURES = ".png", ".pdf", ".svg"
MAX_EPISODES = 100
PLOTTED = 1000
"""Contexts in a t-SNE plot."""


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "analyze", "Look inside an encoder or an agent.")
    probe = add_command(group, "probe", run_probe)
    tsne = add_command(group, "tsne", run_tsne)
    adaptation = add_command(group, "adaptation", run_adaptation)
    denoising = add_command(group, "denoising", run_denoising)
    gaits = add_command(group, "gaits", run_gaits)
    sensitivity = add_command(group, "sensitivity", run_sensitivity)
    sensitivity.add_argument("result", type=Path, metavar="FILE.json", help="from `eval --out`")
    for parser in (probe, tsne, adaptation, denoising, gaits, sensitivity):
        parser.add_argument("--task", required=True, help=f"one of {', '.join(TASKS)}")
        parser.add_argument("--out", type=Path, required=parser is not probe, metavar="FILE")
    for parser in (probe, tsne, adaptation, denoising, gaits):
        parser.add_argument("--agent", default="dadp", help="a name, or module:factory (dadp)")
        parser.add_argument("--checkpoint", type=Path, metavar="DIR", help="instead of the shipped")
        parser.add_argument("--seed", type=at_least(0), default=0, metavar="N")
        add_threads(parser)
    for parser, episodes in ((probe, 8), (tsne, 2), (adaptation, 2), (denoising, 2)):
        help = "plays the episodes: expert (default), shared, or any agent"
        parser.add_argument("--policy", default="expert", help=help)
        help = f"a body ({episodes})"
        parser.add_argument(
            "--episodes", type=at_least(2), default=episodes, metavar="N", help=help
        )
    for parser in (adaptation, gaits):
        parser.add_argument("--split", default="IID", help="of --domain (IID)")
    adaptation.add_argument("--domain", type=at_least(0), default=0, metavar="N", help="(0)")
    add_list(gaits, "--domain", "N", "(default: four, spread over the split)", type=at_least(0))


def _prepare(arguments: Arguments, *suffixes: str) -> tuple[str, Any]:
    """The task, and the agent if the command has one."""
    from dadp_bench.plugins import make_agent

    task = choose("task", arguments.task, TASKS)
    if suffixes and arguments.out.suffix.lower() not in suffixes:
        raise InputError(f"End --out with {' or '.join(suffixes)}, which sets its format.")
    check_writable(arguments.out)
    if "agent" not in arguments:
        return task, None
    return task, make_agent(arguments.agent, task, arguments.checkpoint)


def _contexts(arguments: Arguments, task: str, length: int, total: int) -> "Contexts":
    from dadp_bench.analysis.contexts import cut_contexts, make_policy, play
    from dadp_bench.envs.domains import get_suite

    if arguments.episodes > MAX_EPISODES:
        raise InputError(f"--episodes must be at most {MAX_EPISODES}.")
    policy, bodies = make_policy(arguments.policy, task), get_suite(task).splits["IID"]
    episodes = play(policy, bodies, arguments.episodes, arguments.seed, arguments.threads)
    return cut_contexts(episodes, length, min(100, max(1, total // len(episodes))))


def _bodies(task: str, typed_split: str, indices: list[int] | None) -> "list[Domain]":
    from dadp_bench.envs.domains import get_suite

    suite, split = get_suite(task), choose("scored split", typed_split, SCORED_SPLITS)
    spread = [(len(suite.splits[split]) - 1) * third // 3 for third in range(4)]
    return [suite.resolve(split, index) for index in dict.fromkeys(indices or spread)]


def run_probe(arguments: Arguments) -> None:
    """Measure how well a representation tells the IID bodies apart, on held-out episodes."""
    from dadp_bench.analysis.contexts import apply_to, context_length
    from dadp_bench.analysis.probe import probe
    from dadp_bench.files import write_text

    task, encoder = _prepare(arguments)
    contexts = _contexts(arguments, task, context_length(encoder), 20_000)
    found = probe(task, contexts, apply_to(encoder, contexts), arguments.seed)
    if arguments.out:
        flags = {name: getattr(arguments, name) for name in ("agent", "policy", "episodes", "seed")}
        record = {"format": 1, "task": task, **flags, **found._asdict()}
        write_text(arguments.out, json.dumps(record, indent=1) + "\n")
    print(f"Linear probe: {found.accuracy:.1f}% (chance: {found.chance:.0f}%)")
    print(f"Parameter reconstruction error: {found.reconstruction:.3f} (guessing the mean: 1)")


def run_tsne(arguments: Arguments) -> None:
    """Plot the representations of the IID bodies."""
    from dadp_bench.analysis import figures
    from dadp_bench.analysis.contexts import apply_to, context_length

    task, encoder = _prepare(arguments, *FIGURES)
    contexts = _contexts(arguments, task, context_length(encoder), PLOTTED)
    title, codes = (
        f"{arguments.agent} on {task}: representations by body",
        apply_to(encoder, contexts),
    )
    _save(figures.representations(title, codes, contexts.domains, arguments.seed), arguments.out)


def run_adaptation(arguments: Arguments) -> None:
    """Plot an agent's representation through one of its own episodes, among the IID bodies'."""
    from dadp_bench.analysis import figures
    from dadp_bench.analysis.contexts import apply_to, context_length, cut_contexts, play

    task, agent = _prepare(arguments, *FIGURES)
    bodies, length = _bodies(task, arguments.split, [arguments.domain]), context_length(agent)
    own = cut_contexts(play(agent, bodies, 1, arguments.seed, arguments.threads), length, 60)
    known = _contexts(arguments, task, length, PLOTTED)
    title = f"{arguments.agent} on {task} {bodies[0].name}"
    figure = figures.adaptation(
        title,
        apply_to(agent, known),
        known.domains,
        apply_to(agent, own),
        own.steps,
        arguments.seed,
    )
    _save(figure, arguments.out)


def run_denoising(arguments: Arguments) -> None:
    """Plot a diffusion policy's samples on their way from the prior, coloured by body."""
    from dadp_bench.analysis import figures
    from dadp_bench.analysis.contexts import apply_to, context_length

    task, agent = _prepare(arguments, *FIGURES)
    length = context_length(agent, "denoising_path") + 1
    contexts = _contexts(arguments, task, length, PLOTTED // 2)
    paths = apply_to(agent, contexts, "denoising_path", axes=3)
    title = f"{arguments.agent} on {task}: denoising, coloured by body"
    _save(figures.denoising(title, paths, contexts.domains, arguments.seed), arguments.out)


def run_gaits(arguments: Arguments) -> None:
    """Draw an agent on several bodies: a strip (.png, .jpg) or a video (.gif)."""
    from dadp_bench.analysis.contexts import play
    from dadp_bench.analysis.gaits import make_camera, save_gaits

    task, agent = _prepare(arguments, ".png", ".jpg", ".gif")
    bodies = _bodies(task, arguments.split, arguments.domain)
    with make_camera(task) as camera:
        episodes = play(agent, bodies, 1, arguments.seed, arguments.threads)
        save_gaits(camera, episodes, arguments.out)
    print(f"Wrote {arguments.out}: {', '.join(body.name for body in bodies)}.")


def run_sensitivity(arguments: Arguments) -> None:
    """Plot a result's normalised score against each physical parameter."""
    from dadp_bench.analysis import figures
    from dadp_bench.leaderboard.folder import read_verified

    task, _ = _prepare(arguments, *FIGURES)
    result = read_verified(arguments.result, entry=False, replay_evidence=False)
    _save(figures.sensitivity(result, task), arguments.out)


def _save(figure: Any, path: Path) -> None:
    from dadp_bench.analysis.figures import save_figure

    save_figure(figure, path)
    print(f"Wrote {path}.")
