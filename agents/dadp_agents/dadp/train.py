"""Training DADP: the encoder first, then the policy on its frozen representations."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from dadp_agents.common.loop import Objective
from dadp_agents.common.sampler import Sampler
from dadp_agents.common.windows import Windows
from dadp_agents.dadp.encoder import LaggedPrediction, encoder_objective
from dadp_agents.dadp.memory import remember
from dadp_agents.dadp.model import Dadp
from dadp_agents.dadp.supervised import supervised_objective
from dadp_bench import progress_bar

ENCODING_BATCH = 256


def policy_objective(model: Dadp, windows: Windows, progress: bool = True) -> Objective:
    config, training = model.config, model.config.policy.training
    anchors = windows.anchors(config.horizon)

    @torch.no_grad()
    def encode(chosen: np.ndarray) -> Tensor:
        return model.encoder(windows.take(chosen, config.history, 0))

    # Encoding every window beforehand pays once training draws each more than once.
    table, repeats = None, training.length(len(anchors)) * training.batch > len(anchors)
    if config.encoder and (repeats or config.policy.memory):
        table = torch.empty(
            len(anchors), windows.row_size, dtype=torch.float16, device=windows.device
        )
        with progress_bar(len(anchors), "encoding", "window", show=progress) as bar:
            for at in range(0, len(anchors), ENCODING_BATCH):
                chosen = anchors[at : at + ENCODING_BATCH]
                table[at : at + len(chosen)] = encode(chosen)
                bar.update(len(chosen))
        if config.policy.memory:
            remember(table, windows.step_of(anchors), config.policy.memory)

    sampler = Sampler(windows, anchors)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        picks = sampler.places(training.batch, rng, training.opening_share)
        z = encode(anchors[picks]) if table is None else table[windows.tensor(picks)].float()
        return windows.lesson(anchors[picks], config.history, config.horizon), z

    return Objective(
        "policy", model.denoiser, training, len(anchors), fetch, model.losses, recordable=True
    )


def objectives(model: Dadp, windows: Windows) -> Iterator[Objective]:
    encoder = model.config.encoder
    if encoder and encoder.supervised:
        yield supervised_objective(model.encoder, encoder, windows)
    elif encoder:
        prediction = LaggedPrediction(model.encoder, encoder, model.sizes, model.change_scale)
        yield encoder_objective(prediction.to(windows.device), encoder, windows)
    yield policy_objective(model, windows)
