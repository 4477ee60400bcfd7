"""The `datasets` commands."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dadp_bench.cli.options import (
    Arguments,
    Commands,
    add_command,
    add_group,
    add_threads,
    at_least,
)
from dadp_bench.envs.registry import TASKS, scored_task
from dadp_bench.errors import InputError, VerificationError, choose

if TYPE_CHECKING:
    from dadp_bench.datasets.catalog import Plan

OWN_FLAGS = ("task", "policy", "checkpoint", "noise", "episodes", "domains", "seed")
MAX_EPISODES = 100_000


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "datasets", "Build, check and share Minari datasets.")
    add_command(group, "list", run_list)

    build = add_command(group, "build", run_build)
    add = build.add_argument_group("for a dataset of your own, under a new id").add_argument
    add("--task", help="needed unless the id names it, as mine/walker2d/test-v0 does")
    add("--policy", help="an agent's name, or module:factory (default: expert)")
    add("--checkpoint", type=Path, metavar="DIR", help="of the policy")
    add("--noise", type=float, metavar="STD", help="of Gaussian action noise (default: 0)")
    add("--episodes", type=at_least(1), metavar="N", help="for each domain (default: 100)")
    add("--domains", type=Path, metavar="FILE.yaml", help="bodies (default: the IID split)")
    add("--seed", type=at_least(0), metavar="N", help="(default: 0)")
    add_threads(build)

    verify = add_command(group, "verify", run_verify)
    download = add_command(group, "download", run_download)
    download.add_argument("--remote", metavar="hf://ORG", help="(default: $MINARI_REMOTE)")
    for parser in (build, verify, download):
        parser.add_argument("ids", nargs="+", metavar="ID", help="such as dadp/walker2d/mini-v0")

    add = add_command(group, "serve", run_serve).add_argument
    add("--port", type=at_least(0), default=8765, metavar="N", help="(8765; 0 takes a free one)")
    add("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")

    add = add_command(group, "publish", run_publish).add_argument
    add("ids", nargs="*", metavar="ID", help="(default: every built dataset of the benchmark)")
    add("--org", required=True, help="your Hugging Face organisation or user name")
    add("--dry-run", action="store_true", help="print the files and the card; send nothing")


def run_list(arguments: Arguments) -> None:
    """List the benchmark's datasets, and which are built."""
    from dadp_bench.datasets.catalog import catalog, dataset_folder, is_built
    from dadp_bench.envs.domains import get_suite
    from dadp_bench.protocol.report import text_table

    lines = []
    for name, plan in catalog().items():
        episodes = len(plan.domains) * plan.episodes
        bound = "" if plan.whole_episodes else "up to "
        size = f"{bound or 'about '}{plan.size_bound() / 1e6:,.0f} MB"
        if is_built(name):
            files = dataset_folder(name).glob("data/*")
            size = f"{sum(file.stat().st_size for file in files) / 1e6:,.0f} MB"
        steps = f"{bound}{episodes * get_suite(plan.task).horizon:,}"
        lines.append([name, "yes" if is_built(name) else "no", f"{episodes:,}", steps, size])
    print(text_table(lines, ["id", "built", "episodes", "steps", "size"], labels=2))


def run_build(arguments: Arguments) -> None:
    """Build datasets in the Minari store, or resume building them."""
    from dadp_bench.datasets.build import build_dataset
    from dadp_bench.datasets.catalog import dataset_folder

    for plan in [_plan(name, arguments) for name in arguments.ids]:
        if build_dataset(plan, arguments.threads):
            print(f"Built {plan.id} in {dataset_folder(plan.id)}.")
        else:
            print(f"{plan.id} is already built. To build it anew, first `minari delete {plan.id}`.")


def _plan(typed: str, arguments: Arguments) -> "Plan":
    from dadp_bench.datasets.catalog import Plan, catalog, checked_id
    from dadp_bench.envs.custom import custom_domains
    from dadp_bench.plugins import agent_name

    name = checked_id(typed)
    given = [flag for flag in OWN_FLAGS if getattr(arguments, flag) is not None]
    if not given:
        return catalog()[choose("dataset", name, catalog())]
    if name in catalog():
        raise InputError(
            f"{name} has a fixed content, so --{given[0]} cannot apply. "
            "Choose an id of your own, such as mine/walker2d/test-v0."
        )
    named = [task for task in TASKS if task.lower() in name.lower().split("/")]
    if not arguments.task and len(named) != 1:
        raise InputError(f"Say which task {name} is for, with --task.")
    plan = Plan(
        id=name,
        task=scored_task(arguments.task or named[0]),
        episodes=arguments.episodes or 100,
        noise=arguments.noise or 0.0,
        policy=agent_name(arguments.policy or "expert"),
        checkpoint=arguments.checkpoint,
        seed=arguments.seed or 0,
    )
    if not 0 <= plan.noise <= 10 or plan.episodes > MAX_EPISODES:
        raise InputError(f"--noise must be from 0 to 10, and --episodes at most {MAX_EPISODES}.")
    if arguments.domains:
        plan = replace(plan, custom=tuple(custom_domains(plan.task, arguments.domains)))
    return plan


def run_verify(arguments: Arguments) -> None:
    """Check that datasets are whole, true to the suite, and replay."""
    from dadp_bench.datasets.verify import dataset_problems

    for name in arguments.ids:
        if problems := dataset_problems(name):
            raise VerificationError("\n  ".join([f"{name} failed verification:", *problems]))
        print(f"{name}: ok")


def run_download(arguments: Arguments) -> None:
    """Download like `minari download`, but check the checksum and keep nothing of a failure."""
    from dadp_bench.datasets.remote import download_dataset

    for name in arguments.ids:
        fetched = download_dataset(name, arguments.remote)
        print(f"Downloaded {name}." if fetched else f"{name} is already in the store.")


def run_serve(arguments: Arguments) -> None:
    """Serve the local dadp datasets, read-only, to the stock Minari client."""
    from dadp_bench.datasets.mirror import serve

    serve(arguments.host, arguments.port)


def run_publish(arguments: Arguments) -> None:
    """Upload datasets to your Hugging Face organisation, with a dataset card."""
    from dadp_bench.datasets.remote import publish

    publish(arguments.ids, arguments.org, dry_run=arguments.dry_run)
