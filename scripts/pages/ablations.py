"""The paper's ablations, from the files in `results/`."""

import functools
from pathlib import Path

from dadp_bench.leaderboard.entry import Entry
from dadp_bench.leaderboard.rerun_record import read_rerun, standing_episodes
from dadp_bench.plumbing.text import spread, text_table
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.result import load_result

ROOT = Path(__file__).parents[2]
TASKS = "Walker2d", "HalfCheetah"
SPLITS = "IID", "OOD"

# By our result file: the paper's IID return, OOD return and mastery, on each of TASKS.
PAPER_TABLE_4 = {
    "leaderboard/diffusion": ("3722 / 2852 / 40", "3509 / 2496 / 80"),
    "results/table4/conditional-lag-1": ("2093 / 1617 / 0", "3740 / 2594 / 80"),
    "results/table4/conditional": ("3394 / 1813 / 28", "3603 / 2744 / 76"),
    "results/table4/mixed-ddim": ("3356 / 1908 / 36", "3533 / 3012 / 84"),
    "results/table4/composite": ("3991 / 3015 / 44", "4100 / 3055 / 96"),
    "leaderboard/dadp": ("3991 / 3015 / 44", "4100 / 3055 / 96"),
    "results/table4/supervised": ("4014 / 2540 / 44", "3846 / 3152 / 88"),
}
# By guidance scale: the paper's IID and OOD returns, on each of TASKS.
PAPER_TABLE_7 = {
    "0": ("3722 / 2852", "3509 / 2496"),
    "0.01": ("4026 / 2721", "3920 / 2931"),
    "0.05": ("4231 / 2837", "3808 / 2604"),
    "0.1": ("3957 / 2681", "4079 / 3021"),
    "0.5": ("3968 / 2934", "4114 / 2934"),
    "1": ("3615 / 2891", "4093 / 3162"),
    "5": ("2759 / 1854", "404.5 / 39.5"),
}
DEFAULT_GUIDANCE = "0.1"


@functools.cache
def read_entry(name: str) -> Entry:
    return Entry.submitted(load_result(path := ROOT / f"{name}.json"), path)


def shown_episodes(path: Path) -> list[DomainEpisodes]:
    """Those behind the leaderboard's figures: the re-run's, if it played every seed."""
    result = load_result(path)
    return standing_episodes(result, read_rerun(path, result))


def seed_0(name: str, task: str, measure: str = "return") -> str:
    samples = (read_entry(name).samples[task, split, measure] for split in SPLITS)
    return " / ".join(spread([sample[0]], 0 if measure == "return" else 1) for sample in samples)


def table_4() -> str:
    entries, rows = {name: read_entry(name) for name in PAPER_TABLE_4}, []
    for place, task in enumerate(TASKS):
        for name, entry in entries.items():
            keys = [(task, split, "return") for split in SPLITS] + [(task, "IID", "mastery")]
            samples = [entry.samples[key].tolist() for key in keys]
            ours = [str(len(samples[0])), *(spread(sample, 0) for sample in samples)]
            rows.append([task, f"`{Path(name).name}`", *ours, PAPER_TABLE_4[name][place]])
    headers = ["Task", "Variant", "Seeds", *SPLITS, "Mastery", "The paper's"]
    return text_table(rows, headers, labels=2, style="pipe")


def table_7() -> str:
    rows = []
    for scale, papers in PAPER_TABLE_7.items():
        ablation = f"results/table7/guidance-{scale.replace('.', '-')}"
        name = "leaderboard/dadp" if scale == DEFAULT_GUIDANCE else ablation
        row = [scale]
        for task, paper in zip(TASKS, papers, strict=True):
            row += [seed_0(name, task), paper]
        rows.append(row)
    headers = ["λ", *(header for task in TASKS for header in (task, "The paper's"))]
    return text_table(rows, headers, labels=1, style="pipe")


def seed_0_table(
    label: str, files: dict[str, str], tasks: tuple[str, ...] = TASKS, measure: str = "return"
) -> str:
    """A row for each of `files`, by its label."""
    rows = [[row, *(seed_0(name, task, measure) for task in tasks)] for row, name in files.items()]
    return text_table(rows, [label, *tasks], labels=1, style="pipe")


def score_of_seed_0(task: str, *results: Entry) -> str:
    """On `OOD`, from the first of `results` that has the task."""
    scores = (one.scores[task, "OOD"] for one in results if (task, "OOD") in one.scores)
    return next((f"{own[0].mean():z.0f}" for own in scores), "-")
