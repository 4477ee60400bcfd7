"""`analyze`: probes, t-SNE plots, gaits, and scores against parameters."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from dadp_bench.cli.options import Threads, Whole
from dadp_bench.core.registry import get_task
from dadp_bench.plumbing.files import check_replaceable, check_suffix
from dadp_bench.plumbing.plots import SUFFIXES, save_plot

if TYPE_CHECKING:
    from dadp_bench.analysis.views import Views

app = App("analyze", "Look inside an encoder or an agent.")

Player = Annotated[str, Parameter(help="Plays the episodes: expert, shared, or any agent.")]
Episodes = Annotated[int, Parameter(help="Per body.")]
SplitName = Annotated[str | None, Parameter(help="Of --domain. By default, IID.")]


@Parameter(name="*")
@dataclass(kw_only=True)
class Subject:
    task: str
    agent: str = "dadp"
    """A name, or module:factory."""
    checkpoint: Path | None = None
    """Instead of the shipped one."""
    seed: Whole = 0

    def views(self, threads: int | None, out: Path | None = None, *suffixes: str) -> Views:
        from dadp_bench.analysis.views import Views

        if out:
            check_suffix(out, *suffixes)
        return Views(self.agent, self.task, self.checkpoint, self.seed, threads)


@app.command
def probe(
    *,
    subject: Subject,
    policy: Player = "expert",
    episodes: Episodes = 8,
    out: Path | None = None,
    threads: Threads = None,
) -> None:
    """Measure how well a representation tells the IID bodies apart, on held-out episodes."""
    check_replaceable(out, "reconstruction")
    found = subject.views(threads).probe(policy, episodes, out)
    print(f"Linear probe: {found.accuracy:.1f}% (chance: {found.chance:.0f}%)")
    print(f"Parameter reconstruction error: {found.reconstruction:.3f} (guessing the mean: 1)")


@app.command
def tsne(
    *,
    subject: Subject,
    out: Path,
    policy: Player = "expert",
    episodes: Episodes = 2,
    threads: Threads = None,
) -> None:
    """Plot the representations of the IID bodies."""
    _save(subject.views(threads, out, *SUFFIXES).representations(policy, episodes), out)


@app.command
def adaptation(
    *,
    subject: Subject,
    out: Path,
    split: SplitName = None,
    domain: Whole = 0,
    policy: Player = "expert",
    episodes: Episodes = 2,
    threads: Threads = None,
) -> None:
    """Plot an agent's representation through one of its own episodes, among the IID bodies'."""
    _save(subject.views(threads, out, *SUFFIXES).adaptation(policy, episodes, split, domain), out)


@app.command
def belief(
    *,
    subject: Subject,
    out: Path,
    split: str | None = None,
    domain: Whole = 0,
    threads: Threads = None,
) -> None:
    """Plot an agent's belief about its body, at an episode's start and around a switch.

    Args:
        split: Of --domain. By default Switch, or else IID.
    """
    _save(subject.views(threads, out, *SUFFIXES).belief(split, domain), out)


@app.command
def denoising(
    *,
    subject: Subject,
    out: Path,
    policy: Player = "expert",
    episodes: Episodes = 2,
    threads: Threads = None,
) -> None:
    """Plot a diffusion policy's samples on their way from the prior, coloured by body."""
    _save(subject.views(threads, out, *SUFFIXES).denoising(policy, episodes), out)


@app.command
def gaits(
    *,
    subject: Subject,
    out: Path,
    split: SplitName = None,
    domain: list[int] | None = None,
    threads: Threads = None,
) -> None:
    """Draw an agent on several bodies: a strip (.png, .jpg) or a video (.gif).

    Args:
        domain: By default four, spread over the split.
    """
    bodies = subject.views(threads, out, ".png", ".jpg", ".gif").gaits(split, domain, out)
    print(f"Wrote {out}: {', '.join(body.name for body in bodies)}.")


@app.command
def switch(
    *,
    subject: Subject,
    out: Path,
    beside: list[str] | None = None,
    domain: list[int] | None = None,
    episodes: Episodes = 2,
    threads: Threads = None,
) -> None:
    """Plot the reward around a switch of body, or film one switch (.gif).

    Args:
        beside: Other agents to show, with their shipped weights.
        domain: Of the split Switch. By default, a plot has all and a film the first.
    """
    subject.views(threads, out, *SUFFIXES, ".gif").switch(beside or (), domain, episodes, out)
    print(f"Wrote {out}.")


@app.command
def sensitivity(result: Path, /, *, task: str, out: Path) -> None:
    """Plot a result's normalised score against each physical parameter.

    Args:
        result: From `eval --out`.
    """
    from dadp_bench.analysis import figures
    from dadp_bench.leaderboard.folder import read_verified

    check_suffix(out, *SUFFIXES)
    checked = read_verified(result, entry=False, replay_evidence=False)
    _save(figures.sensitivity(checked, get_task(task)), out)


def _save(figure: object, out: Path) -> None:
    save_plot(figure, out)
    print(f"Wrote {out}.")
