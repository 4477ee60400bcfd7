"""Interval plots and performance profiles, after Agarwal et al. (2021)."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dadp_bench.plumbing.errors import choose
from dadp_bench.plumbing.plots import save_plot

if TYPE_CHECKING:
    from dadp_bench.comparison.compare import Comparison

COLOURS = "C0", "C1", "C2", "C3", "C4", "C5", "C6", "C8", "C9"  # C7 is the controls' grey.
CONTROL_LINES = ":", "--", "-.", (0, (5, 1, 1, 1, 1, 1))


def draw(comparison: Comparison, path: str | Path | None, kind: str) -> Figure:
    panels = {"intervals": [_intervals], "profiles": [_profiles], "both": [_intervals, _profiles]}
    chosen = panels[choose("figure", kind, panels)]
    styles: list[dict[str, Any]] = []
    controls = 0
    for place, line in enumerate(comparison.lines):
        if line.entry.control:
            styles.append(
                {"color": "0.45", "linestyle": CONTROL_LINES[controls % 4], "linewidth": 1}
            )
        else:
            styles.append({"color": COLOURS[place % len(COLOURS)], "linewidth": 1.8})
        controls += line.entry.control
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):
        size = 5.5 * len(chosen), max(3.2, 1.2 + 0.27 * len(styles))
        figure = Figure(figsize=size, layout="constrained")
        for panel, axes in zip(
            chosen, figure.subplots(1, len(chosen), squeeze=False)[0], strict=True
        ):
            panel(axes, comparison, styles)
            axes.spines[["top", "right"]].set_visible(False)
        if path:
            save_plot(figure, Path(path))
    return figure


def _labels(comparison: Comparison) -> list[str]:
    return [name if len(name) <= 30 else f"{name[:27]}..." for name, _, _ in comparison.lines]


def _intervals(axes: Axes, comparison: Comparison, styles: list[Any]) -> None:
    for place, (line, style) in enumerate(zip(comparison.lines, styles, strict=True)):
        value, low, high = line.summary.mean
        axes.barh(place, high - low, 0.6, low, color=style["color"], alpha=0.45)
        axes.vlines(value, place - 0.3, place + 0.3, style["color"], linewidth=2)
    axes.set_yticks(range(len(styles)), _labels(comparison))
    axes.use_sticky_edges = False
    axes.margins(x=0.04)
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.3)
    axes.set_xlabel(f"Mean {comparison.split} score over tasks, with its 95% interval")


def _profiles(axes: Axes, comparison: Comparison, styles: list[Any]) -> None:
    """Over bodies and training seeds, with every task weighing the same."""
    thresholds, curves = np.linspace(-10, 120, 261), []
    for line, style in zip(comparison.lines, styles, strict=True):
        bodies = (
            line.entry.scores[task, comparison.split].mean(axis=2) for task in comparison.tasks
        )
        shares = [(one.reshape(-1, 1) > thresholds).mean(axis=0) for one in bodies]
        curves += axes.plot(thresholds, np.mean(shares, axis=0), **style)
    legend = axes.legend(
        curves,
        ["name"] * len(curves),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=9,
    )
    for text, label in zip(legend.get_texts(), _labels(comparison), strict=True):
        text.set_text(label)  # `legend` would drop a name that starts with an underscore.
    axes.set(xlabel=f"{comparison.split} score", ylabel="Share of bodies above that score")
    axes.grid(alpha=0.3)
