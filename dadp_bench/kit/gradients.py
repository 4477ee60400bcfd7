"""The gradients of one batch: computed directly, or by replaying a recorded CUDA graph."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from dadp_bench.kit.training import Training

Losses = Callable[..., dict[str, Tensor]]
WARM_UP_PASSES = 3


class Gradients:
    """Called with a batch, it leaves the gradients on the weights and returns the losses."""

    def __init__(self, losses: Losses, weights: list[Tensor], training: Training) -> None:
        self._losses, self._weights, self._training = losses, weights, training

    def __call__(self, *batch: Tensor) -> dict[str, Tensor]:
        for weight in self._weights:
            weight.grad = None
        device = self._weights[0].device.type
        with torch.autocast(device, torch.bfloat16, self._training.bfloat16, cache_enabled=False):
            losses = self._losses(*batch)
        losses["loss"].backward()
        if self._training.clip:
            nn.utils.clip_grad_norm_(self._weights, self._training.clip)
        return {name: loss.detach() for name, loss in losses.items()}


class RecordedGradients:
    """`Gradients` as one CUDA graph, for batches that are all shaped as `example` is.

    An update is hundreds of small kernels, and launching them one by one takes the host longer
    than running them takes the GPU. Matrix products are recorded in TensorFloat-32.
    """

    def __init__(self, gradients: Losses, example: tuple[Tensor, ...]) -> None:
        self._batch = [part.clone() for part in example]
        self._graph = torch.cuda.CUDAGraph()
        precision = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("high")
        try:
            with torch.cuda.device(example[0].device):
                self._losses = self._record(gradients)
        finally:
            torch.set_float32_matmul_precision(precision)

    def _record(self, gradients: Losses) -> dict[str, Tensor]:
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):  # Libraries set themselves up on first use.
            for _ in range(WARM_UP_PASSES):
                gradients(*self._batch)
        torch.cuda.current_stream().wait_stream(stream)
        with torch.cuda.graph(self._graph, stream=stream):
            return gradients(*self._batch)

    def __call__(self, *batch: Tensor) -> dict[str, Tensor]:
        for recorded, part in zip(self._batch, batch, strict=True):
            recorded.copy_(part)
        self._graph.replay()
        return self._losses
