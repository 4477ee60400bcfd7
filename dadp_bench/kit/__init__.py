"""Parts for your own training loop. The reference agents are made of the same."""

from typing import Any

import lazy_loader

from dadp_bench.plumbing.extras import require

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__:
        require("torch")
    return _load(name)
