"""`recovery` data on the paper's tasks, where the driver takes the body for another."""

from dataclasses import replace

import numpy as np
import pytest

import dadp_bench
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import catalog
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.experts.policy import expert_of


@pytest.mark.parametrize("task", dadp_bench.TASKS)
def test_every_task_has_it_beside_its_main_kind(task):
    plan = catalog()[f"dadp/{task.lower()}/recovery-v0"]
    assert plan.mistakes and plan.labels_expert_action and not plan.whole_episodes
    assert plan.split == "IID" and plan.task.card.datasets.main == "expert"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("task", "episodes"), [("hopper", 1), ("door", 8)])
def test_only_training_specialists_drive_and_the_right_one_labels(task, episodes, store):
    plan = catalog()[f"dadp/{task}/recovery-v0"]
    plan = replace(plan, id=f"mine/{task}/few-v0", kind=None, episodes=episodes, noise=0.0)
    build_dataset(plan, progress=False)
    data = dadp_bench.load_dataset(plan.id, progress=False)
    assert data.has_mistakes and not dataset_problems(plan.id, progress=False)

    expert, steps = expert_of(plan.task), np.arange(len(data.actions))
    advice = np.stack(
        [expert.actions_for(one.parameters, data.observations) for one in plan.domains]
    )
    np.testing.assert_array_equal(data.expert_actions, advice[data.domains, steps])
    drove = (advice == data.actions).all(axis=2)  # (specialists, steps)
    wrong = ~drove[data.domains, steps]
    assert drove.any(axis=0).all() and wrong[data.boundaries[:-1]].all()
    assert 0.1 < wrong.mean() < 0.4
