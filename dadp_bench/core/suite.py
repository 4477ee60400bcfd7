"""Suites: sets of tasks that are ranked together."""

from dataclasses import dataclass, field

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
    about: str = field(default="", compare=False)
    """A sentence or two for the leaderboard's site."""

    def __post_init__(self) -> None:
        for key in ("tasks", "ranked_splits"):
            names = getattr(self, key)
            if isinstance(names, str) or not names or not all(isinstance(n, str) for n in names):
                raise InputError(f"The `{key}` of the suite {self.name} must be a list of names.")
            object.__setattr__(self, key, tuple(names))


BODIES = Suite(
    "bodies",
    "v0",
    ("Walker2d", "HalfCheetah", "Hopper", "Ant", "Door", "Relocate"),
    about="The DADP paper's four runners and two hands, whose limbs, mass and friction vary.",
)
"""The suite of any command that names none."""
REWIRED = Suite(
    "rewired",
    "v0",
    ("HalfCheetahRewired", "Walker2dRewired", "AntRewired"),
    ("IID", "Switch", "OOD"),
    "Three runners whose motors may each be reversed, so that a policy must adapt to move at all.",
)
META = Suite(
    "meta",
    "v0",
    ("PointRobot", "CheetahVel", "CheetahDir", "AntDir", "HopperParam", "WalkerParam"),
    about="Meta-DT's six tasks. In four, what we call a body is a goal that only the reward shows.",
)
QUADRUPED = Suite(
    "quadruped",
    "v0",
    ("QuadrupedDamaged", "QuadrupedRewired"),
    about="Hundreds of generated robots follow a command, with a damaged motor or crossed cables.",
)
OURS = BODIES, REWIRED, META, QUADRUPED
