"""Training DADP: the encoder first, then the policy on its frozen representations."""

import time

import numpy as np
import torch
from torch import Tensor

from dadp_agents.common.device import checked_device
from dadp_agents.common.loop import Objective, Trainer
from dadp_agents.common.runs import claim_folder
from dadp_agents.common.windows import Windows
from dadp_agents.dadp.config import PRESETS, Config
from dadp_agents.dadp.encoder import LaggedPrediction, encoder_objective
from dadp_agents.dadp.model import Dadp
from dadp_bench import (
    Manifest,
    TrainRequest,
    exclusive,
    load_dataset,
    load_preset,
    progress_bar,
    save_checkpoint,
)

ENCODING_BATCH = 256


def policy_objective(model: Dadp, windows: Windows, progress: bool = True) -> Objective:
    config, training = model.config, model.config.policy.training
    anchors = windows.anchors(config.horizon)

    @torch.no_grad()
    def encode(chosen: np.ndarray) -> Tensor:
        return model.encoder(windows.take(chosen, config.history, 0))

    # Encoding every window beforehand pays once training draws each more than once.
    table = None
    if training.length(len(anchors)) * training.batch > len(anchors):
        table = torch.empty(
            len(anchors), windows.row_size, dtype=torch.float16, device=windows.device
        )
        with progress_bar(len(anchors), "encoding", "window", show=progress) as bar:
            for at in range(0, len(anchors), ENCODING_BATCH):
                chosen = anchors[at : at + ENCODING_BATCH]
                table[at : at + len(chosen)] = encode(chosen)
                bar.update(len(chosen))

    early = np.flatnonzero(anchors - windows.firsts[windows.episode_of(anchors)] < 100)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        picks = rng.integers(len(anchors), size=training.batch)
        n = int(config.policy.early_share * training.batch)
        picks[:n] = early[rng.integers(len(early), size=n)]
        z = encode(anchors[picks]) if table is None else table[torch.from_numpy(picks)].float()
        return windows.take(anchors[picks], config.history, config.horizon), z

    return Objective("policy", model.denoiser, training, len(anchors), fetch, model.losses)


def train(request: TrainRequest) -> None:
    task, out = request.task, request.out
    config = load_preset(Config, PRESETS, request.preset, task.name, request.overrides)
    device = checked_device(request.device)
    with exclusive(out):
        identity = {
            "agent": "dadp",
            "task": task.name,
            "train_seed": request.seed,
            "preset": request.preset.lower(),
            "dataset": request.dataset,
            "config": config.model_dump(),
        }
        windows = Windows(load_dataset(request.dataset, task=task.name), config.history, device)
        claim_folder(out, identity | {"data": windows.digest()})
        torch.manual_seed(request.seed)
        model = Dadp(config, task.action_space.shape[0], windows.scaling).to(device)

        prediction = LaggedPrediction(
            model.encoder, config.encoder, model.sizes, model.change_scale
        )
        objective = encoder_objective(prediction.to(device), config.encoder, windows)
        encoder = Trainer(objective, out, request.seed)
        encoder.fit()

        began = time.perf_counter()
        objective = policy_objective(model, windows)
        encoding_seconds = time.perf_counter() - began
        policy = Trainer(objective, out, request.seed)
        policy.fit()

        seconds = round(encoder.seconds + encoding_seconds + policy.seconds, 1)
        weights = {name: value.cpu().numpy() for name, value in model.state_dict().items()}
        save_checkpoint(
            out, Manifest.model_validate(identity | {"train_seconds": seconds}), weights
        )
