"""Which episodes to run. A start state depends on its `Start` alone."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from dadp_bench.core.domain import Domain


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that depends on `parts` alone, in any process and on any machine."""
    digest = hashlib.sha256("/".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


@dataclass(frozen=True)
class Start:
    """One episode to run. Scoring, selection, references and data each use their own `stream`."""

    domain: Domain
    episode: int
    stream: str

    @property
    def seed(self) -> int:
        domain = self.domain
        return derive_seed(self.stream, domain.task.name, domain.split, domain.index, self.episode)


def starts_for(domains: Iterable[Domain], episodes: int, stream: str) -> list[Start]:
    return [Start(domain, episode, stream) for domain in domains for episode in range(episodes)]


def scoring_stream(seed: int) -> str:
    return f"score-{seed}"
