"""Parts for your own training loop. The reference agents are made of the same."""

from dadp_bench.kit.arena import Arena
from dadp_bench.kit.history import memorise, recall
from dadp_bench.kit.loop import Loop
from dadp_bench.kit.method import Method
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.online import OnlineMethod, OnlineRun
from dadp_bench.kit.sampler import Batch, Sampler
from dadp_bench.kit.soap import Soap
from dadp_bench.kit.split import split_episodes
from dadp_bench.kit.study import Run, Study
from dadp_bench.kit.trainer import Objective, Trainer
from dadp_bench.kit.training import AnyCase, Share, Training, Weight
from dadp_bench.kit.validation import validator
from dadp_bench.kit.windows import Scaling, Windows

__all__ = [
    "AnyCase",
    "Arena",
    "Batch",
    "Loop",
    "Method",
    "Model",
    "ModelAgent",
    "Objective",
    "OnlineMethod",
    "OnlineRun",
    "Run",
    "Sampler",
    "Scaling",
    "Share",
    "Soap",
    "Study",
    "Trainer",
    "Training",
    "Weight",
    "Windows",
    "memorise",
    "recall",
    "split_episodes",
    "validator",
]
