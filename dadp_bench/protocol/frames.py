"""Results and references as pandas tables."""

from typing import TYPE_CHECKING, Any

from dadp_bench.core.registry import get_task
from dadp_bench.protocol.agent import TaskInfo, task_info
from dadp_bench.protocol.report import bodies_of
from dadp_bench.protocol.scoring import bounds_in, episodes_normalized, is_known

if TYPE_CHECKING:
    import pandas as pd

    from dadp_bench.protocol.result import Result


def references(task: str | TaskInfo) -> pd.DataFrame:
    """A row for each scored body: its parameters, and the returns that score 0 and 100."""
    import pandas as pd

    own = get_task(task_info(task).name)
    return pd.DataFrame(
        {"split": one.split, "domain": one.index} | own.reference(one)._asdict() | one.to_dict()
        for one in own.scored + own.switching
    )


def episode_frame(result: Result) -> pd.DataFrame:
    import pandas as pd

    suite, lines = result.installed_suite(), []
    bodies: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for row in result.episodes:
        key, body, scores = (row.task, row.split), {}, None
        if suite and is_known(row, suite.tasks):  # Or else today's references would be wrong.
            body = (bodies.get(key) or bodies.setdefault(key, bodies_of(result, *key)))[row.domain]
            if bounds_in(row):
                scores = episodes_normalized(row)
        place = row.model_dump(include={"task", "split", "domain", "train_seed"})
        for episode, (total, length) in enumerate(zip(row.returns, row.lengths, strict=True)):
            outcome = {
                "episode": episode,
                "return": total,
                "normalized": scores[episode] if scores else float("nan"),
                "length": length,
                "success": row.successes[episode] if row.successes else None,
            }
            if row.switch_steps and row.recoveries and row.unchanged_returns:
                outcome["switch_step"] = row.switch_steps[episode]
                outcome["steps_to_recover"] = row.recoveries[episode]
                outcome["unchanged_return"] = row.unchanged_returns[episode]
            lines.append({"agent": result.agent} | place | outcome | body)
    return pd.DataFrame(lines).astype({"success": "boolean"})
