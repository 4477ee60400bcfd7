"""The expert-by-domain matrix as a table and a heat map."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tabulate import tabulate

from dadp_bench.plumbing.files import atomic_path
from dadp_bench.plumbing.plots import save_plot


def transfer_table(task: str, matrix: np.ndarray) -> str:
    size = len(matrix)
    lines = [[expert, *row, row.mean()] for expert, row in enumerate(matrix)]
    headers = ["expert", *map(str, range(size)), "mean"]
    means = matrix.mean(axis=1)
    return (
        f"{task}: normalised score of each IID expert (rows) on each IID domain (columns)\n\n"
        f"{tabulate(lines, headers, floatfmt='z.0f', tablefmt='plain')}\n\n"
        f"On its own domain: {matrix.diagonal().mean():.1f}\n"
        f"On the other domains: {matrix[~np.eye(size, dtype=bool)].mean():.1f}\n"
        f"Best single expert, over all domains: {means.max():.1f} (expert {means.argmax()})"
    )


def save_transfer(task: str, matrix: np.ndarray, path: Path) -> None:
    """Write the matrix to `path` as CSV, and the heat map beside it."""
    with atomic_path(path) as temporary:
        np.savetxt(temporary, matrix, "%.1f", ",")
    figure = Figure(figsize=(5.6, 4.6), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(matrix, vmin=0, vmax=100)
    axes.set(xlabel="IID domain", ylabel="Expert", title=f"{task}: experts on other bodies")
    axes.locator_params(integer=True)
    figure.colorbar(image, label="Normalised score", extend="max")
    save_plot(figure, path.with_suffix(".png"))
