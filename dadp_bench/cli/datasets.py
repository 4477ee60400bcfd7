"""The `datasets` commands."""

from pathlib import Path

from cyclopts import App

from dadp_bench.cli.options import Positive, Threads, Whole
from dadp_bench.plumbing.errors import VerificationError

app = App("datasets", "Build, check and share Minari datasets.")


@app.command(name="list")
def list_datasets() -> None:
    """List the benchmark's datasets, and which are built."""
    from dadp_bench.datasets.catalog import catalog
    from dadp_bench.datasets.store import condition, dataset_folder
    from dadp_bench.plumbing.text import text_table

    lines = []
    for name, plan in catalog().items():
        episodes, built = len(plan.domains) * plan.episodes, condition(name)
        bound = "" if plan.whole_episodes else "up to "
        size = f"{bound or 'about '}{plan.size_bound() / 1e6:,.0f} MB"
        if built == "built":
            files = dataset_folder(name).glob("data/*")
            size = f"{sum(file.stat().st_size for file in files) / 1e6:,.0f} MB"
        answer = {"built": "yes", "absent": "no"}.get(built, built)
        lines.append(
            [name, answer, f"{episodes:,}", f"{bound}{episodes * plan.task.horizon:,}", size]
        )
    print(text_table(lines, ["id", "built", "episodes", "steps", "size"], labels=2))


@app.command
def build(
    ids: list[str],
    /,
    *,
    task: str | None = None,
    policy: str | None = None,
    checkpoint: Path | None = None,
    noise: float | None = None,
    episodes: Positive | None = None,
    domains: Path | None = None,
    seed: Whole | None = None,
    threads: Threads = None,
) -> None:
    """Build datasets in the Minari store, or resume building them.

    The flags other than --threads are for a dataset of your own, under a new id.

    Args:
        ids: Such as dadp/walker2d/mini-v0.
        task: Needed unless the id names it, as mine/walker2d/test-v0 does.
        policy: An agent's name, or module:factory. By default, the IID specialists.
        checkpoint: Of the policy.
        noise: The standard deviation of Gaussian action noise. By default, 0.
        episodes: For each body. By default, 100.
        domains: A YAML file of bodies. By default, the IID split.
        seed: By default, 0.
    """
    from dadp_bench.datasets.build import build_dataset
    from dadp_bench.datasets.catalog import make_plan
    from dadp_bench.datasets.store import dataset_folder

    plans = [
        make_plan(
            name,
            task=task,
            policy=policy,
            checkpoint=checkpoint,
            noise=noise,
            episodes=episodes,
            domains=domains,
            seed=seed,
        )
        for name in ids
    ]
    for plan in plans:
        if build_dataset(plan, threads):
            print(f"Built {plan.id} in {dataset_folder(plan.id)}.")
        else:
            print(f"{plan.id} is already built. To build it anew, first `minari delete {plan.id}`.")


@app.command
def verify(ids: list[str], /) -> None:
    """Check that datasets are whole, true to their task, and replay."""
    from dadp_bench.datasets.verify import dataset_problems

    for name in ids:
        if problems := dataset_problems(name):
            raise VerificationError("\n  ".join([f"{name} failed verification:", *problems]))
        print(f"{name}: ok")


@app.command
def download(ids: list[str], /, *, remote: str | None = None) -> None:
    """Download like `minari download`, but check the checksum and keep nothing of a failure.

    Args:
        remote: hf://ORG. By default, $MINARI_REMOTE.
    """
    from dadp_bench.datasets.remote import download_dataset

    for name in ids:
        fetched = download_dataset(name, remote)
        print(f"Downloaded {name}." if fetched else f"{name} is already in the store.")


@app.command
def serve(*, port: Whole = 8765, host: str = "127.0.0.1") -> None:
    """Serve the local dadp datasets, read-only, to the stock Minari client.

    Args:
        port: 0 takes a free one.
        host: The address to listen on.
    """
    from dadp_bench.datasets.mirror import serve

    serve(host, port)


@app.command
def publish(*ids: str, org: str, dry_run: bool = False) -> None:
    """Upload datasets to your Hugging Face organisation, with a dataset card.

    Args:
        ids: By default, every built dataset of the benchmark.
        org: Your Hugging Face organisation or user name.
        dry_run: Print the files and the card, and send nothing.
    """
    from dadp_bench.datasets.remote import publish

    publish(list(ids), org, dry_run=dry_run)
