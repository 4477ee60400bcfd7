"""Suites: sets of tasks that are ranked together."""

from dataclasses import dataclass

from dadp_bench.plumbing.errors import InputError


@dataclass(frozen=True)
class Suite:
    """Results compare only within one version of one suite."""

    name: str
    version: str
    """Covers the list of tasks, and their physics, rewards, splits and references."""
    tasks: tuple[str, ...]
    ranked_splits: tuple[str, ...] = ("IID", "OOD")
    """What `eval` scores by default, and an entry needs for a rank. The last is the headline."""

    def __post_init__(self) -> None:
        for field in ("tasks", "ranked_splits"):
            names = getattr(self, field)
            if isinstance(names, str) or not names or not all(isinstance(n, str) for n in names):
                raise InputError(f"The `{field}` of the suite {self.name} must be a list of names.")
            object.__setattr__(self, field, tuple(names))


BODIES = Suite("bodies", "v0", ("Walker2d", "HalfCheetah", "Hopper", "Ant", "Door", "Relocate"))
"""The paper's six tasks, and the suite of any command that names none."""
REWIRED = Suite(
    "rewired",
    "v0",
    ("HalfCheetahRewired", "Walker2dRewired", "AntRewired"),
    ("IID", "Switch", "OOD"),
)
META = Suite(
    "meta", "v0", ("PointRobot", "CheetahVel", "CheetahDir", "AntDir", "HopperParam", "WalkerParam")
)
QUADRUPED = Suite("quadruped", "v0", ("QuadrupedDamaged", "QuadrupedRewired"))
OURS = BODIES, REWIRED, META, QUADRUPED
