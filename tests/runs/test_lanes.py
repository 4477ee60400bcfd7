"""Runs that are scored side by side."""

import threading
from concurrent.futures import CancelledError

import pytest
import torch

import dadp_bench
from dadp_bench.protocol.evaluation import Conditions, evaluate_task
from dadp_bench.runs.lanes import side_by_side

TASKS = "PointRobot", "CheetahDir", "CheetahVel"


def test_lanes_give_the_result_that_turns_give():
    apart, in_turn = (
        dadp_bench.score("random", TASKS, splits="Val", threads=threads) for threads in (2, 1)
    )
    assert apart == in_turn and len(apart.runs) == 3


@pytest.mark.parametrize(("agent", "in_turn"), [("random", False), ("toy_agent:make", True)])
def test_a_strangers_agents_stay_on_the_callers_thread(monkeypatch, tmp_path, agent, in_turn):
    code = "import dadp_bench\ndef make(task): return dadp_bench.make_agent('random', task)"
    (tmp_path / "toy_agent.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    seen = set()

    def watched(*arguments, **keywords):
        seen.add(threading.current_thread() is threading.main_thread())
        return evaluate_task(*arguments, **keywords)

    monkeypatch.setattr("dadp_bench.runs.jobs.evaluate_task", watched)
    dadp_bench.score(agent, TASKS[:2], splits="Val", threads=2)
    assert seen == {in_turn}


def test_leaving_early_stops_the_running_jobs_and_restores_torch():
    begun, stopped, threads = threading.Barrier(2, timeout=30), [], torch.get_num_threads()
    torch.set_num_threads(2)

    def work(job, stop):
        begun.wait()  # Only jobs that run at once pass this.
        if job == "slow":
            stopped.append(stop.wait(30))
        return torch.get_num_threads()

    finished = side_by_side(work, ["slow", "quick"], 2)
    job, outcome = next(finished)
    finished.close()
    restored = torch.get_num_threads()
    torch.set_num_threads(threads)
    assert (job, outcome(), stopped, restored) == ("quick", 1, [True], 2)


def test_an_evaluation_gives_up_when_it_is_stopped():
    stop = threading.Event()
    stop.set()
    with pytest.raises(CancelledError):
        evaluate_task(
            dadp_bench.make_agent("random", "PointRobot"),
            "PointRobot",
            Conditions(),
            "random",
            stop=stop,
        )
