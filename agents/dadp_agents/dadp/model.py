"""DADP's networks together: the policy's loss, and sampling an action."""

import torch
from torch import Tensor

from dadp_agents.common.model import Model
from dadp_agents.common.windows import Scaling
from dadp_agents.dadp import diffusion
from dadp_agents.dadp.config import Config
from dadp_agents.dadp.denoisers import Dit, MlpDenoiser
from dadp_agents.dadp.encoder import make_encoder


class Dadp(Model):
    loss_weights: Tensor

    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        super().__init__(action_size, scaling)
        self.config = config
        self.encoder = make_encoder(config.encoder, config.history, self.sizes, self.change_scale)
        self.denoiser = (
            Dit(config, self.sizes)
            if config.policy.backbone == "dit"
            else MlpDenoiser(config, self.sizes, self.change_scale)
        )
        weights = torch.ones(config.horizon * sum(self.sizes) - self.sizes[0])
        weights[:action_size] = config.policy.action_weight
        self.register_buffer("loss_weights", weights / weights.mean(), persistent=False)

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
        t = torch.empty(len(clean), 1, device=clean.device).uniform_(diffusion.EARLIEST_TIME, 1)
        noise = torch.randn_like(clean)
        noisy, composite = diffusion.diffuse(clean, self.bias(z), t, noise)
        target = {"composite": composite, "noise": noise, "clean": clean}[self.config.policy.output]
        output = self.denoiser(noisy, t, self.denoiser.prepare(window[:, : history + 1], z))
        errors = (output - target).square()
        return {
            "loss": (errors * self.loss_weights).mean(),
            "action": errors[:, : self.sizes[1]].mean(),
        }

    def act(
        self, rows: Tensor, generator: torch.Generator, context: Tensor | None = None
    ) -> Tensor:
        """Actions (B, A) from the rows (B, H + 1, S + A)."""
        return self.first_action(self.denoise(rows, generator, context))

    def first_action(self, path: list[Tensor]) -> Tensor:
        return path[-1][:, : self.sizes[1]].clamp(-1, 1)

    def denoise(
        self, rows: Tensor, generator: torch.Generator, context: Tensor | None = None
    ) -> list[Tensor]:
        """Algorithm 1, "DADP Evaluation": x (B, U) at the prior and after each step.

        The encoder reads `context` (B, H, S + A), which is by default the rows' own history.
        """
        z = self.encoder(rows[:, :-1] if context is None else context)
        return self.denoise_given(z, rows, generator)

    def denoise_given(self, z: Tensor, rows: Tensor, generator: torch.Generator) -> list[Tensor]:
        policy = self.config.policy
        prepared, bias, path = self.denoiser.prepare(rows, z), self.bias(z), []

        def predict(x: Tensor, t: Tensor) -> Tensor:
            path.append(x)
            return self.denoiser(x, t, prepared)

        noise = torch.randn(bias.shape, generator=generator, device=bias.device)
        last = diffusion.sample(predict, bias, noise, policy.steps, policy.output, policy.clamp)
        return [*path, last]
