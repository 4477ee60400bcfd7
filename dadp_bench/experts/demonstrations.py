"""The episodes that the track `demonstration` hands to an agent: one for each body."""

from collections.abc import Sequence

from dadp_bench.core.domain import Domain
from dadp_bench.core.task import Task
from dadp_bench.experts.medium import medium_of
from dadp_bench.experts.policy import expert_of
from dadp_bench.experts.weights import Expert
from dadp_bench.protocol.agent import Demonstration
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.starts import derive_seed, starts_for


def demonstrator(task: Task) -> Expert:
    """The policy of the task's main data, told the test body, and with no mistakes."""
    if task.card.datasets.main == "medium":
        return medium_of(task, training_only=False)
    return expert_of(task)


def demonstrations(
    bodies: Sequence[Domain], seed: int, threads: int | None = None
) -> dict[Domain, Demonstration]:
    """With the data's action noise. They depend on the seed, and so are new in a re-run.

    A body that switches is shown as it starts.
    """
    task, shown = bodies[0].task, {}
    for split in dict.fromkeys(body.split for body in bodies):  # Each alike with any others.
        own = dict.fromkeys(body.unchanged for body in bodies if body.split == split)
        for episode in run_episodes(
            demonstrator(task),
            starts_for(own, 1, f"demonstration-{seed}"),
            seed=derive_seed("demonstration", task.name, split, seed) % 2**31,
            threads=threads,
            action_noise=task.card.datasets.noise,
            keep_faults=True,
        ):
            shown[episode.start.domain] = episode.demonstration
    return {body: shown[body.unchanged] for body in bodies}
