"""A sweep's results as one table."""

from collections.abc import Sequence
from pathlib import Path

from dadp_bench.plumbing.text import spread, text_table
from dadp_bench.protocol.records import Score
from dadp_bench.protocol.result import load_result
from dadp_bench.runs.sweep.plan import Job

HEADERS = "agent", "setting", "task", "split", "seeds", "return", "normalized", "mastery %"


def sweep_table(finished: Sequence[Job], out: Path) -> str:
    groups: dict[tuple[str, ...], list[Score]] = {}
    for run in finished:
        for score in load_result(out / run.name / run.result_name).scores:
            groups.setdefault((run.agent, run.setting, run.task, score.split), []).append(score)
    rows = [
        [
            *labels,
            len(scores),
            spread([score.mean_return for score in scores], 0),
            spread([score.normalized for score in scores], 1),
            spread([score.mastery for score in scores], 0),
        ]
        for labels, scores in groups.items()
    ]
    return text_table(rows, HEADERS, labels=4)
