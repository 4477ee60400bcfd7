"""Time `load_dataset` beside Minari's own reading: python scripts/time_loading.py ID..."""

import argparse
from functools import partial

import minari

from dadp_bench import load_dataset
from dadp_bench.speed.timing import Comparison, comparison_table, interleave


def read_with_minari(dataset_id: str) -> None:
    for _ in minari.load_dataset(dataset_id).iterate_episodes():
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    given, comparisons = parser.parse_args(), []
    for dataset_id in given.ids:
        load = partial(load_dataset, dataset_id, progress=False)
        load()  # The first time builds it, and fills the cache.
        ours, theirs = interleave([load, partial(read_with_minari, dataset_id)], given.rounds)
        measure = f"seconds to load {dataset_id} again"
        comparisons.append(Comparison(measure, ours, "Minari", theirs, at_most=0.1))
    print(comparison_table(comparisons))


if __name__ == "__main__":
    main()
