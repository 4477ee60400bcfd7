"""SOAP (Vyas et al., 2024): AdamW in the eigenbases of each weight matrix's gradient covariances.

A deterministic expert's states lie in a thin tube, and its corrections show only across the tube,
where the data hardly vary. AdamW alone learns those directions last.
"""

from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

MOMENTUM = 0.95
SQUARE_DECAY = 0.99
COVARIANCE_DECAY = 0.95
COVARIANCE_EVERY = 4
BASES_EVERY = 40
LONGEST_SIDE = 512
"""Rotating a table of 1,000 time embeddings would take a third of a small transformer's update."""
SIDES = "left", "right"


class Soap(torch.optim.Optimizer):
    """The optimiser SOAP. Its rate starts at 0, so set each group's `lr` before a step.

    Parameters that are not matrices, or have a side of over 512, get plain AdamW.
    """

    def __init__(self, weights: ParamsT, weight_decay: float = 0) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            if weights := [weight for weight in group["params"] if weight.grad is not None]:
                self._move(weights, group)

    def _move(self, weights: list[Any], group: dict[str, Any]) -> None:
        states = [self.state[weight] or self._start(weight) for weight in weights]
        done = int(states[0]["step"])
        pairs = [(weight.grad, state) for weight, state in zip(weights, states, strict=True)]
        for gradient, state in pairs if done % COVARIANCE_EVERY == 0 else ():
            if "left" in state:
                state["left"].addmm_(gradient, gradient.T, beta=COVARIANCE_DECAY)
                state["right"].addmm_(gradient.T, gradient, beta=COVARIANCE_DECAY)
        if done % BASES_EVERY == BASES_EVERY // 2:
            _renew_bases([state for state in states if "left" in state])
        gradients = [
            state["left_basis"].T @ gradient @ state["right_basis"] if "left" in state else gradient
            for gradient, state in pairs
        ]

        steps, means, squares = (
            [state[name] for state in states] for name in ("step", "exp_avg", "exp_avg_sq")
        )
        torch._foreach_add_(steps, 1)
        torch._foreach_lerp_(means, gradients, 1 - MOMENTUM)
        torch._foreach_mul_(squares, SQUARE_DECAY)
        torch._foreach_addcmul_(squares, gradients, gradients, 1 - SQUARE_DECAY)
        roots = torch._foreach_sqrt(squares)
        torch._foreach_add_(roots, 1e-10)
        size = group["lr"] * (1 - SQUARE_DECAY ** (done + 1)) ** 0.5 / (1 - MOMENTUM ** (done + 1))
        kept = 1 - group["lr"] * group["weight_decay"]
        for weight, state, move in zip(
            weights, states, torch._foreach_div(means, roots), strict=True
        ):
            if "left" in state:
                rotated = state["left_basis"] @ move
                weight.addmm_(rotated, state["right_basis"].T, beta=kept, alpha=-size)
            else:
                weight.mul_(kept).sub_(move, alpha=size)

    def _start(self, weight: Tensor) -> dict[str, Tensor]:
        state = self.state[weight]
        state["step"] = torch.zeros(())
        state["exp_avg"], state["exp_avg_sq"] = torch.zeros_like(weight), torch.zeros_like(weight)
        if weight.ndim == 2 and max(weight.shape) <= LONGEST_SIDE:
            for side, size in zip(SIDES, weight.shape, strict=True):
                state[side] = weight.new_zeros(size, size)
                state[f"{side}_basis"] = torch.eye(size, device=weight.device)
        return state


def _eigenvectors(covariance: Tensor) -> Tensor:
    # Not every device has float64. The loop reports a loss that is not finite, and the eigensolver
    # must not fail on it first.
    basis = torch.linalg.eigh(covariance.cpu().nan_to_num().double()).eigenvectors
    return basis.float().contiguous().to(covariance.device)


def _renew_bases(states: list[dict[str, Tensor]]) -> None:
    """Move to the covariances' present eigenvectors, and carry Adam's moments along."""
    # All before any product, so that a GPU's queue is waited for only once.
    bases = [[_eigenvectors(state[side]) for side in SIDES] for state in states]
    for state, (new_left, new_right) in zip(states, bases, strict=True):
        left, right = new_left.T @ state["left_basis"], new_right.T @ state["right_basis"]
        state["left_basis"], state["right_basis"] = new_left, new_right
        state["exp_avg"] = left @ state["exp_avg"] @ right.T
        state["exp_avg_sq"] = left.square() @ state["exp_avg_sq"] @ right.T.square()
