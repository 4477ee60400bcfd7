"""Plots of representations, denoising paths and scores."""

from statistics import fmean

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import domain_normalized

COLOURS = np.vstack([colormaps[name](range(20)) for name in ("tab20", "tab20b")])


def _embed(points: np.ndarray, seed: int) -> np.ndarray:
    if not np.ptp(points, axis=0).any():
        raise InputError("Every context gets the same answer. Choose an agent with an encoder.")
    return TSNE(perplexity=min(30, len(points) / 4), random_state=seed).fit_transform(points)


def _clusters(title: str, places: np.ndarray, domains: np.ndarray, alpha: float) -> Figure:
    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    axes.scatter(
        places[:, 0],
        places[:, 1],
        s=8,
        c=COLOURS[domains % len(COLOURS)],
        alpha=alpha,
        linewidths=0,
    )
    for domain in np.unique(domains):
        x, y = np.median(places[domains == domain], axis=0)
        axes.text(x, y, str(domain), ha="center", va="center", weight="bold")
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, parse_math=False)
    return figure


def representations(title: str, codes: np.ndarray, domains: np.ndarray, seed: int) -> Figure:
    return _clusters(title, _embed(codes, seed), domains, alpha=0.9)


def adaptation(
    title: str,
    codes: np.ndarray,
    domains: np.ndarray,
    own: np.ndarray,
    steps: np.ndarray,
    seed: int,
) -> Figure:
    """The agent's `own` codes, coloured by their `steps`, over the experts' `codes`."""
    places = _embed(np.concatenate((codes, own)), seed)
    figure = _clusters(title, places[: len(codes)], domains, alpha=0.3)
    x, y = places[len(codes) :].T
    marks = figure.axes[0].scatter(x, y, s=22, c=steps, marker="x", cmap="copper")
    figure.colorbar(marks, label="Step of the agent's own episode")
    return figure


def denoising(title: str, paths: np.ndarray, domains: np.ndarray, seed: int) -> Figure:
    """Up to six stages of `paths` (N, steps + 1, U), from the prior to the sample."""
    stages = np.unique(np.linspace(0, paths.shape[1] - 1, 6).round().astype(int))
    figure = Figure(figsize=(2.1 * len(stages), 2.6), layout="constrained")
    for axes, stage in zip(figure.subplots(1, len(stages), squeeze=False)[0], stages, strict=True):
        axes.scatter(
            *_embed(paths[:, stage], seed).T, s=5, c=COLOURS[domains % len(COLOURS)], linewidths=0
        )
        axes.set(xticks=[], yticks=[], title=f"step {stage}" if stage else "prior")
    figure.suptitle(title, parse_math=False)
    return figure


def sensitivity(result: Result, task: Task) -> Figure:
    """Each body's normalised score against each parameter, with the training range shaded."""
    scores: dict[str, dict[int, list[float]]] = {}
    for row in result.episodes:
        if row.task == task.name and row.split in task.scored_splits and not row.switch_steps:
            scores.setdefault(row.split, {}).setdefault(row.domain, []).append(
                domain_normalized(row)
            )
    if not scores:
        raise InputError(f"This result has no scored split of {task.name}. Choose another --task.")
    figure = Figure(figsize=(2.2 * len(task.ranges) + 2, 3), layout="constrained")
    panels = figure.subplots(1, len(task.ranges), sharey=True, squeeze=False)[0]
    for axes, (name, bounds) in zip(panels, task.ranges.items(), strict=True):
        axes.axvspan(*bounds, color="0.93")
        for split, by_domain in scores.items():
            values = [task.splits[split].domains[index].parameters[name] for index in by_domain]
            axes.scatter(values, list(map(fmean, by_domain.values())), s=14, label=split)
        axes.set_xlabel(name)
    panels[0].set_ylabel("Normalised score")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(f"{result.agent} on {task.name}", parse_math=False)
    return figure
