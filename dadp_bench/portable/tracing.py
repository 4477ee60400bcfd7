"""Whatever a policy's step is, as a torch module that can be exported."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributions import Distribution
from torch.overrides import TorchFunctionMode


class _Detaching(TorchFunctionMode):
    """`deepcopy` refuses what a module kept from a training step, such as its last distribution."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is Tensor.__deepcopy__ and not args[0].is_leaf:
            return args[0].detach().clone()
        return func(*args, **(kwargs or {}))


def copy_for_export(module: Any) -> nn.Module:
    """Training may go on with the original, perhaps on a GPU."""
    with _Detaching():
        return copy.deepcopy(module).cpu().eval()


@contextmanager
def unchecked_distributions() -> Iterator[None]:
    """A distribution checks its arguments with an `if` on their values, which cannot be traced."""
    checked = Distribution._validate_args
    Distribution.set_default_validate_args(False)
    try:
        yield
    finally:
        Distribution.set_default_validate_args(checked)


class TracedFunction(nn.Module):
    """A function of NumPy arrays, as the torch operations that `torch.compile` finds in it."""

    def __init__(self, step: Callable[..., Any], example: Sequence[Tensor]) -> None:
        super().__init__()

        def joined(*inputs: Tensor) -> Tensor:
            outputs = step(*(one.numpy() for one in inputs))
            return torch.cat([torch.as_tensor(one).float() for one in outputs], dim=1)

        def keep(graph: nn.Module, inputs: Sequence[Any]) -> nn.Module:
            """Each input is one of the example's, a constant, or the batch size (None)."""
            places = {id(one): place for place, one in enumerate(example)}
            self.graph = graph
            self._inputs = [
                places.get(id(one), one.detach()) if torch.is_tensor(one) else None
                for one in inputs
            ]
            return graph

        torch.compiler.reset()  # Or an earlier export's graph would be reused, and never shown.
        for one in example:
            torch._dynamo.maybe_mark_dynamic(one, 0)
        with torch.no_grad():
            torch.compile(joined, backend=keep, fullgraph=True)(*example)

    def forward(self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor) -> Any:
        given = obs, reward, state, noise
        (joined,) = self.graph(
            *(
                obs.shape[0] if one is None else given[one] if isinstance(one, int) else one
                for one in self._inputs
            )
        )
        actions = joined.shape[1] - state.shape[1]
        return joined[:, :actions], joined[:, actions:]


class Rescaled(nn.Module):
    """A step whose actions go from `low` to `high`, in place of -1 to 1."""

    def __init__(self, step: Any, low: Any, high: Any) -> None:
        super().__init__()
        self.step = step
        device = next((weight.device for weight in step.state_dict().values()), "cpu")
        self.low, self.high = (
            nn.Buffer(torch.tensor(end, device=device).float()) for end in (low, high)
        )

    def forward(self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor) -> Any:
        action, state = self.step(obs, reward, state, noise)
        return self.low + (action.clamp(-1, 1) + 1) / 2 * (self.high - self.low), state
