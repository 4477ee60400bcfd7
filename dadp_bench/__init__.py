"""dadp-bench: zero-shot adaptation to new bodies. Importing it registers the environments.

The public names, which `__init__.pyi` lists, load on first use. That keeps the import quick.
"""

from dadp_bench.plumbing import interrupts, telemetry

interrupts.exit_quietly_if_command()
telemetry.turn_off()

import lazy_loader  # noqa: E402

from dadp_bench.core.registry import discover_tasks  # noqa: E402

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

discover_tasks()
