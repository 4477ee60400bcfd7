"""The one network that is told the body, of which a task's specialists may be special cases."""

from collections.abc import Mapping

import numpy as np

BIAS = "bias0"
ROUNDING = 0.01
"""Above that of weights in float16."""
SPARE_BODIES = 5
"""More than a linear map needs, so that an exact fit is no accident."""


class Family:
    """A specialist that was never trained alone has its body folded into its first bias."""

    def __init__(self, shared: Mapping[str, np.ndarray], slopes: np.ndarray) -> None:
        self._shared, self._slopes = shared, slopes

    @classmethod
    def behind(cls, stack: Mapping[str, np.ndarray], bodies: np.ndarray) -> Family | None:
        """From stacked specialists and their bodies' features (N, P), if most have one family."""
        networks = [
            b"".join(stack[name][at].tobytes() for name in sorted(stack) if name != BIAS)
            for at in range(len(bodies))
        ]
        usual = max(set(networks), key=networks.count)
        members = np.flatnonzero([network == usual for network in networks])
        if len(members) <= max(len(bodies) / 2, bodies.shape[1] + SPARE_BODIES):
            return None
        inputs = np.column_stack((bodies[members], np.ones(len(members))))
        slopes = np.linalg.lstsq(inputs, stack[BIAS][members].astype(np.float64))[0]
        if abs(inputs @ slopes - stack[BIAS][members]).max() > ROUNDING:
            return None
        return cls({name: values[members[0]] for name, values in stack.items()}, slopes)

    def specialist(self, features: np.ndarray) -> dict[str, np.ndarray]:
        return {**self._shared, BIAS: (np.append(features, 1) @ self._slopes).astype(np.float32)}
