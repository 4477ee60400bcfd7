"""Export the step of each shipped checkpoint that needs it: python scripts/export_graphs.py"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress

from dadp_bench import Shipped, UnsupportedTaskError, task_info
from dadp_bench.core.suite import META, OURS
from dadp_bench.players.exported import update_graph
from dadp_bench.players.installed import AGENTS, find, is_ours, registered
from dadp_bench.protocol.policy import as_agent


def shipped_agents() -> Iterator[tuple[str, Shipped, str]]:
    """The name, factory and task of each one that has a portable step."""
    for name in filter(is_ours, registered(AGENTS)):
        factory = find(name)
        if isinstance(factory, Shipped) and factory.variant.information != "privileged":
            # On the other suites, an agent with a demonstration acts in torch.
            suites = [META] if factory.variant.information == "demonstration" else OURS
            for task in (task for suite in suites for task in suite.tasks):
                with suppress(UnsupportedTaskError):
                    factory.checkpoint(task)
                    yield name, factory, task


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", help="by default, all")
    chosen = parser.parse_args().agents
    for name, factory, task in shipped_agents():
        if name in chosen or not chosen:
            folder, info = factory.checkpoint(task), task_info(task)
            if not update_graph(
                as_agent(factory.in_torch(info)), info, folder, factory.graph(folder)
            ):
                sys.exit(f"The graph of {name} on {task} does not act as its model does.")
            print(f"ok: {name} on {task}", flush=True)


if __name__ == "__main__":
    main()
