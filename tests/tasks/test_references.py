"""What must hold for every task's experts, references, datasets and shipped agents."""

import h5py
import minari
import numpy as np
import pytest

import dadp_bench
from dadp_bench import get_task
from dadp_bench.datasets.catalog import catalog
from dadp_bench.datasets.store import DATA_FILE, dataset_folder
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.experts.trainer import trainer_of
from support import Constant, evaluate

ADROIT_TASKS = "Door", "Relocate"
EXPERT_TARGETS = {"HalfCheetah": 4575, "Hopper": 3000, "Ant": 3598, "Door": 2500, "Relocate": 1500}
# Walker2d has the same tests, and more, in the files of each part.
other_tasks = pytest.mark.parametrize("task", EXPERT_TARGETS)


def dataset_id(task, kind):
    return f"dadp/{task.lower()}/{kind}-v0"


@other_tasks
def test_no_reference_is_a_failed_expert(task):
    references, suite = get_task(task).references, get_task(task)
    assert all(
        len(references[name]) == len(one.domains) for name, one in suite.scored_splits.items()
    )
    assert np.mean([row.expert for row in references["IID"]]) >= EXPERT_TARGETS[task]
    for row in map(suite.reference, suite.scored):
        assert row.expert > 0.6 * EXPERT_TARGETS[task] and row.expert_survival >= 80
    assert trainer_of(get_task(task)).recipe().reference_episodes >= 50


@pytest.mark.parametrize("task", ["Walker2d", "Hopper"])
def test_the_expert_that_is_told_survives_most_of_each_switch(task):
    own = get_task(task)
    rows = [own.reference(one) for both in own.switching for one in (both, both.unchanged)]
    assert len(rows) >= 28 and min(row.expert_survival for row in rows) >= 75


@other_tasks
@pytest.mark.slow
def test_references_are_near_0_and_100_when_measured_again(task):
    for agent, expected, margin in (("random", 0, 3), ("expert", 100, 15)):
        result = evaluate(
            agent, task=task, splits="IID" if task in ADROIT_TASKS else "Val", seed=123
        )
        assert result.scores[0].normalized == pytest.approx(expected, abs=margin)
        dadp_bench.verify_result(result)


@pytest.mark.parametrize(("task", "least"), [("Door", 90), ("Relocate", 70)])
@pytest.mark.slow
def test_the_experts_solve_the_task_with_every_hand(task, least):
    splits = "IID", "Val", "OOD", "Extrap"
    scores = evaluate("expert", task=task, splits=splits, seed=7).scores
    assert len(scores) == 4 and min(score.success for score in scores) >= least


@other_tasks
def test_standing_still_masters_nothing(task):
    # An upright body earns at most the alive bonus, 1 a step.
    assert all(
        row.normalized(1000) < 60 for rows in get_task(task).references.values() for row in rows
    )
    still = Constant(size=get_task(task).action_size)
    assert evaluate(still, task=task, splits="Val").scores[0].mean_return < 1050


def test_the_catalogue_has_four_kinds_for_each_task():
    assert sum(plan.task.name in dadp_bench.TASKS for plan in catalog().values()) == 24
    for task in EXPERT_TARGETS:
        counts = [
            catalog()[dataset_id(task, kind)].episodes for kind in ("expert", "noisy", "mini")
        ]
        assert counts == ([1000, 1000, 4] if task in ADROIT_TASKS else [100, 100, 4])


@other_tasks
@pytest.mark.slow
def test_the_mini_dataset_builds_verifies_and_opens_in_minari(task):
    name = dataset_id(task, "mini")
    data = dadp_bench.load_dataset(name, progress=False)
    assert dataset_problems(name, progress=False) == []
    assert (data.observations.std(axis=0) > 1e-4).all(), "an observation column is constant"
    assert (dataset_folder(name) / DATA_FILE).stat().st_size <= catalog()[name].size_bound()
    stock = minari.load_dataset(name)
    assert stock.recover_environment().observation_space == stock.observation_space
    returns = np.add.reduceat(data.rewards, data.boundaries[:-1])
    assert 0.7 < minari.get_normalized_score(stock, returns).mean() < 1.2


def test_adroit_data_replays_from_its_states_and_a_wrong_hand_is_caught(cli, store):
    name = "mine/relocate/test-v0"
    assert cli("datasets", "build", name, "--episodes", "2", "--noise", "0.15")[0] == 0
    assert dataset_problems(name, progress=False) == []
    with h5py.File(dataset_folder(name) / DATA_FILE, "r+") as file:
        file["episode_0/infos/domain"][:] = 1
        del file["episode_1/infos/state"]
    problems = " ".join(dataset_problems(name, progress=False))
    assert "do not replay on the labelled body" in problems and "infos['state']" in problems


@other_tasks
@pytest.mark.slow
def test_the_shipped_dadp_beats_standing_still(task):
    agents = "dadp", Constant(size=get_task(task).action_size)
    ours, still = (evaluate(agent, task=task, splits="Val") for agent in agents)
    assert ours.runs[0].settings["dataset"] == dataset_id(task, "expert")
    assert ours.scores[0].normalized > still.scores[0].normalized + 5
