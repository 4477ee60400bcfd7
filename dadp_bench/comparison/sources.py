"""What `compare` is given: results, result files, and entries by name."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dadp_bench.comparison.overall import controls_for
from dadp_bench.core.registry import select
from dadp_bench.core.suite import Suite
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.leaderboard.folder import (
    entry_paths,
    entry_stem,
    find_entry,
    read_verified,
    shipped_folder,
)
from dadp_bench.leaderboard.rerun_record import read_rerun
from dadp_bench.players.installed import find, is_ours
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.result import Result, stored
from dadp_bench.protocol.verify import verify_result
from dadp_bench.scores.scored import Scored
from dadp_bench.scores.standing import Standing

Source = Result | str | Path


def is_name(given: object) -> bool:
    return isinstance(given, str | Path) and not stored(given).is_file()


def on_one_suite(
    given: Sequence[Source], board: Path, tasks: Sequence[str] | None, suite: str | None
) -> list[Scored]:
    """Results and files are read first, since they tell which suite the names are of."""
    read = {at: _read(source) for at, source in enumerate(given) if not is_name(source)}
    if read and not suite:
        suite = next(iter(read.values())).suite.name
    else:
        suite = select(tasks, suite)[0].name
    return [read.get(at) or _named(str(source), board, suite) for at, source in enumerate(given)]


def on_several_suites(
    given: Sequence[Source], board: Path, suites: Sequence[Suite]
) -> list[Standing]:
    """Results with one name are one agent's. The controls come last."""
    found: dict[str, dict[Suite, Scored]] = {}
    for source in given:
        results = _on_each(str(source), board, suites) if is_name(source) else [_read(source)]
        own = found.setdefault(results[0].name, {})
        for result in results:
            if result.suite not in suites or own.setdefault(result.suite, result) is not result:
                raise InputError(
                    f"{result.name} on {result.suite.name} is given twice, or that suite is not "
                    "among those to compare. Leave it out."
                )
    named = [result.agent for own in found.values() for result in own.values()]
    for suite in suites:
        for control in controls_for(suite, board, named):
            found.setdefault(control.name, {})[suite] = control
    return [Standing(name, own) for name, own in found.items()]


def distinct_names(results: Sequence[Scored]) -> list[str]:
    """Those that repeat get their file's name, or else a number."""
    names = [result.name for result in results]
    for labels in ([result.path.name for result in results], range(1, len(results) + 1)):
        counts = Counter(map(str.lower, names))
        names = [
            f"{name} ({label})" if counts[name.lower()] > 1 and label else name
            for name, label in zip(names, labels, strict=True)
        ]
    return names


def _read(source: Source) -> Scored:
    if isinstance(source, Result):
        verify_result(source, replay_evidence=False)
        result, path = source, Path()
    elif isinstance(source, str | Path):
        result, path = read_verified(Path(source), entry=False, replay_evidence=False), Path(source)
    else:
        raise InputError(f"Compare results, files or names, not a {type(source).__name__}.")
    if not result.submission:
        return Scored.of(result, path)
    return Entry.submitted(result, path, read_rerun(path, result) if path.name else None)


def _holder(name: str, board: Path, suite: str) -> Path | None:
    """The folder that has an entry of this name: the user's board before ours."""
    for folder in (board, shipped_folder()):
        if entry_stem(name, suite) in {path.stem for path in entry_paths(folder)}:
            return folder
    return None


def _named(name: str, board: Path, suite: str) -> Scored:
    return _read(find_entry(name, _holder(name, board, suite) or board, suite))


def _on_each(name: str, board: Path, suites: Sequence[Suite]) -> list[Scored]:
    """Where `recovery` is the main data, the entry of `dadp-recovery` is called `dadp`."""
    variant = getattr(find(name), "variant", None) if is_ours(name.lower()) else None
    results = []
    for suite in suites:
        if _holder(name, board, suite.name):
            results.append(_named(name, board, suite.name))
        elif variant and _holder(variant.method, board, suite.name):
            plain = _named(variant.method, board, suite.name)
            if plain.learned_from == variant.data:
                results.append(plain)
    return results or [_named(name, board, suites[0].name)]  # That names the nearest matches.
