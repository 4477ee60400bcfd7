"""The batches for Algorithm 1: for the encoder first, then for the policy on its frozen z."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.dadp.algorithm import Dadp, LaggedPrediction, averaged
from dadp_agents.dadp.config import EncoderConfig
from dadp_agents.dadp.supervised import supervised_objective
from dadp_bench import progress_bar
from dadp_bench.kit import Objective, Sampler, Windows

ENCODING_BATCH = {"cpu": 256, "cuda": 4096}


def encoder_objective(
    prediction: LaggedPrediction, config: EncoderConfig, windows: Windows
) -> Objective:
    pairs = LaggedPairs(windows, config.lag, config.train_ratio)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        contexts, transitions = pairs.draw(
            config.training.batch, rng, config.training.opening_share
        )
        return windows.take(contexts, windows.history, 0), windows.take(transitions, 0, 2)

    count, losses = len(pairs.anchors), prediction.losses
    return Objective("encoder", prediction, config.training, count, fetch, losses, recordable=True)


def remember(table: Tensor, steps: np.ndarray, span: float) -> None:
    """Replace each z of `table` (N, Z), whole episodes in turn, by its average, as in acting."""
    starts = np.flatnonzero(steps == 0)
    ends = torch.tensor(np.append(starts[1:], len(steps)), device=table.device)
    rows = torch.tensor(starts, device=table.device)
    mean, taken = torch.zeros_like(table[rows]).float(), torch.zeros((), device=table.device)
    while len(rows):
        mean = averaged(mean, table[rows].float(), taken, span)
        table[rows], going = mean.to(table.dtype), rows + 1 < ends
        rows, ends, mean, taken = rows[going] + 1, ends[going], mean[going], taken + 1


def policy_objective(
    model: Dadp, windows: Windows, progress: bool = True, table: Tensor | None = None
) -> Objective:
    """`table` may give z for each of the anchors, in place of the encoder's."""
    config, training = model.config, model.config.policy.training
    anchors = windows.anchors(config.horizon)

    @torch.no_grad()
    def encode(chosen: np.ndarray) -> Tensor:
        return model.encoder(windows.take(chosen, config.history, 0))

    # Encoding every window beforehand pays once training draws each more than once.
    repeats = training.length(len(anchors)) * training.batch > len(anchors)
    if config.encoder and (repeats or config.policy.memory):
        table = torch.empty(
            len(anchors), windows.row_size, dtype=torch.float16, device=windows.device
        )
        with progress_bar(len(anchors), "encoding", "window", show=progress) as bar:
            batch = ENCODING_BATCH.get(windows.device.type, ENCODING_BATCH["cpu"])
            for at in range(0, len(anchors), batch):
                chosen = anchors[at : at + batch]
                table[at : at + len(chosen)] = encode(chosen)
                bar.update(len(chosen))
    if table is not None and config.policy.memory:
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
