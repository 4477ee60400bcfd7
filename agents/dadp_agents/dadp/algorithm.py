"""DADP: Algorithm 1 of the paper, in its order. This is the code that trains and acts.

1. `LaggedPrediction` trains the encoder, whose z holds what is constant about the body.
2. `Dadp.losses` trains the denoiser on a forward process that ends at a prior shifted by z.
3. `Dadp.step` acts: it encodes the history, and samples from that prior.

A window is rows of (observation, action). Flattened, it is a prefix that inpainting holds at its
clean values (the history and the present observation), then the U entries that are generated. Here
`x` is those entries alone, and `bias` is lambda * z on each of them.
"""

import functools
import math
from collections.abc import Callable
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.layers import mlp
from dadp_agents.dadp.config import Config, EncoderConfig, Output
from dadp_agents.dadp.denoisers import Dit, MlpDenoiser
from dadp_agents.dadp.encoders import make_encoder
from dadp_bench.kit import Model, Scaling, memorise, recall

COSINE_OFFSET = 0.008
LAST_ANGLE = 0.9946
"""Where the cosine schedule stops, so that alpha(1) is 0.0084, not the 0 that Eq. 14 divides by."""
EARLIEST_TIME = 1e-3
"""In training."""


class LaggedPrediction(nn.Module):
    """The encoder with its forward and inverse heads, which are dropped after training."""

    change_scale: Tensor

    def __init__(
        self,
        encoder: nn.Module,
        config: EncoderConfig,
        sizes: tuple[int, int],
        change_scale: Tensor,
    ) -> None:
        super().__init__()
        (state, action), width = sizes, config.head_width
        self.encoder, self._config, self._sizes = encoder, config, sizes
        self.forward_head = mlp(2 * (state + action), width, width, state)
        self.inverse_head = mlp(3 * state + action, width, width, action)
        self.register_buffer("change_scale", change_scale.clone())

    def losses(self, context: Tensor, transition: Tensor) -> dict[str, Tensor]:
        """Algorithm 1's cross-prediction. context (B, H, S + A), transition (B, 2, S + A)."""
        config, z = self._config, self.encoder(context)
        state, action = transition[:, 0].split(self._sizes, dim=1)
        outcome = transition[:, 1, : self._sizes[0]]
        if config.predicts == "change":
            outcome = (outcome - state) / self.change_scale
        forward = F.mse_loss(self.forward_head(torch.cat((state, action, z), dim=1)), outcome)
        inverse = F.mse_loss(
            self.inverse_head(torch.cat((state, outcome, z), dim=1)).tanh(), action
        )
        loss = config.forward_weight * forward + config.inverse_weight * inverse
        return {"loss": loss, "forward": forward, "inverse": inverse}


def schedule(t: Tensor) -> tuple[Tensor, Tensor]:
    """alpha and sigma of the cosine schedule at times in [0, 1]. Their squares sum to 1."""

    def cosine(time: Tensor) -> Tensor:
        return torch.cos(math.pi / 2 * (LAST_ANGLE * time + COSINE_OFFSET) / (1 + COSINE_OFFSET))

    alpha = (cosine(t) / cosine(torch.zeros_like(t))).clamp(max=1)
    return alpha, (1 - alpha.square()).sqrt()


def diffuse(clean: Tensor, bias: Tensor, t: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 9's noisy sample and Eq. 13's composite target. Shapes: t (B, 1), others (B, U)."""
    alpha, sigma = schedule(t)
    composite = (1 - alpha) * bias + sigma * noise
    return alpha * clean + composite, composite


@functools.cache
def levels(steps: int) -> list[tuple[float, float, float]]:
    """The sampler's t, alpha and sigma, from the prior down to the data."""
    times = torch.linspace(1, 0, steps + 1)
    return list(zip(*(part.tolist() for part in (times, *schedule(times))), strict=True))


def sample(
    predict: Callable[[Tensor, Tensor], Tensor],
    bias: Tensor,
    noise: Tensor,
    steps: int,
    output: Output,
    clamp: float = 0,
) -> Tensor:
    """Eq. 14 from the biased prior down to t = 0. `predict(x, t)` is the network; t is (1, 1).

    Unless `clamp` is 0, every estimate of x0 is held within it.
    """
    x = bias + noise
    for (t, alpha, sigma), (_, next_alpha, next_sigma) in pairwise(levels(steps)):
        guess = predict(x, bias.new_full((1, 1), t))
        # x = alpha * clean + composite (Eq. 13), so either of the two gives the other.
        if output == "clean":
            clean, composite = guess, x - alpha * guess
        else:
            composite = guess if output == "composite" else (1 - alpha) * bias + sigma * guess
            clean = (x - composite) / alpha
        if clamp:
            clean = clean.clamp(-clamp, clamp)
            composite = x - alpha * clean
        x = next_alpha * clean + next_sigma / sigma * composite
    return x


def averaged(mean: Tensor, z: Tensor, steps: Tensor, span: float) -> Tensor:
    """Not in the paper: the mean of an episode's first `span` values of z, then a fading one."""
    return z if span <= 1 else mean.lerp(z, 1 / (steps + 1).clamp(max=span))


class Dadp(Model):
    loss_weights: Tensor

    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        super().__init__(action_size, scaling)
        self.config, self.reads_rewards = config, config.reads_rewards
        self.encoder = make_encoder(config.encoder, config.history, self.sizes, self.change_scale)
        self.denoiser = (
            Dit(config, self.sizes)
            if config.policy.backbone == "dit"
            else MlpDenoiser(config, self.sizes, self.change_scale)
        )
        weights = torch.ones(config.horizon * sum(self.sizes) - self.sizes[0])
        weights[:action_size] = config.policy.action_weight
        self.register_buffer("loss_weights", weights / weights.mean(), persistent=False)
        # The memory: the step count, the history, the totals of the two pools, and z.
        row, totals = sum(self.sizes), (self.encoder.sum_size, self.denoiser.sum_size)
        self._parts = 1, config.history * row, *totals, row
        self.state_size, self.noise_size = sum(self._parts), len(weights)
        levels(config.policy.steps)  # Now, since an export cannot compute plain numbers.

    def generated(self, future: Tensor) -> Tensor:
        """(B, U): the rows from the present on (B, horizon, S + A), less the known observation."""
        return future.flatten(1)[:, self.sizes[0] :]

    def bias(self, z: Tensor) -> Tensor:
        """lambda * z, repeated on every generated row."""
        return self.config.policy.guidance * self.generated(z.repeat(1, self.config.horizon))

    def losses(self, window: Tensor, z: Tensor) -> dict[str, Tensor]:
        """Algorithm 1, "DADP Training". Shapes: window (B, H + horizon, S + A), z (B, S + A)."""
        history = self.config.history
        if self.config.policy.jitter:
            z = z + self.config.policy.jitter * torch.randn_like(z)
        clean = self.generated(window[:, history:])
        t = torch.empty(len(clean), 1, device=clean.device).uniform_(EARLIEST_TIME, 1)
        noise = torch.randn_like(clean)
        noisy, composite = diffuse(clean, self.bias(z), t, noise)
        target = {"composite": composite, "noise": noise, "clean": clean}[self.config.policy.output]
        output = self.denoiser(noisy, t, self.denoiser.prepare(window[:, : history + 1], z))
        errors = (output - target).square()
        return {
            "loss": (errors * self.loss_weights).mean(),
            "action": errors[:, : self.sizes[1]].mean(),
        }

    def step(
        self,
        states: Tensor,
        reward: Tensor,
        memory: Tensor,
        noise: Tensor,
        context_of: Callable[[Tensor], Tensor] | None = None,
        z: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Algorithm 1, "DADP Evaluation". The context is the episode's history, padded at first.

        `context_of` may put another context (B, H, S + A) in its place. Given `z`, none is read.
        """
        steps, past, encoded, pooled, mean = memory.split(self._parts, dim=1)
        rows = recall(past, states, steps == 0, self.sizes[1])  # (B, H + 1, S + A)
        if context_of:
            z = self.encoder(context_of(rows[:, :-1]))
        elif z is None:
            z, encoded = self.encoder.follow(rows[:, :-1], encoded, steps - 1)
        z = averaged(mean, z, steps, self.config.policy.memory)
        prepared, pooled = self.denoiser.follow(rows, z, pooled, steps)
        action = self._path(prepared, z, noise)[-1][:, : self.sizes[1]].clamp(-1, 1)
        return action, torch.cat((steps + 1, memorise(rows, action), encoded, pooled, z), dim=1)

    def denoise(self, rows: Tensor, z: Tensor, noise: Tensor) -> list[Tensor]:
        """x (B, U) at the prior, and after each step of the sampler."""
        return self._path(self.denoiser.prepare(rows, z), z, noise)

    def _path(self, prepared: Tensor, z: Tensor, noise: Tensor) -> list[Tensor]:
        policy, path = self.config.policy, []

        def predict(x: Tensor, t: Tensor) -> Tensor:
            path.append(x)
            return self.denoiser(x, t, prepared)

        last = sample(predict, self.bias(z), noise, policy.steps, policy.output, policy.clamp)
        return [*path, last]
