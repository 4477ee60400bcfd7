"""Flags and checks that several commands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dadp_bench.envs.registry import SCORED_TASKS, TASKS
from dadp_bench.errors import InputError, choose

Arguments = argparse.Namespace
Commands = Any
"""What `add_subparsers` returns."""


def add_command(
    commands: Commands, name: str, run: Callable[[Arguments], int | None]
) -> argparse.ArgumentParser:
    """A command whose help is the docstring of `run`."""
    summary = (run.__doc__ or name).splitlines()[0]
    parser = commands.add_parser(name, help=summary, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_group(commands: Commands, name: str, summary: str) -> Commands:
    parser = commands.add_parser(name, help=summary, description=summary)
    return parser.add_subparsers(required=True, metavar="COMMAND")


def add_list(
    parser: argparse.ArgumentParser, flag: str, metavar: str, help: str, **more: Any
) -> None:
    """A flag that takes several values, or is repeated."""
    parser.add_argument(flag, nargs="+", action="extend", metavar=metavar, help=help, **more)


def add_tasks(parser: argparse.ArgumentParser) -> None:
    add_list(parser, "--task", "T", f"(default: every scored task: {', '.join(SCORED_TASKS)})")


def add_threads(parser: argparse.ArgumentParser) -> None:
    help = "cores to use (default: all that this process may)"
    parser.add_argument("--threads", type=at_least(1), metavar="N", help=help)


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not lowest <= int(text) < 2**31:
            raise argparse.ArgumentTypeError(f"must be from {lowest} to {2**31 - 1}, not {text}")
        return int(text)

    whole_number.__name__ = "whole number"  # argparse quotes this in its error.
    return whole_number


def chosen_tasks(typed: list[str] | None) -> list[str]:
    return list(dict.fromkeys(choose("task", task, TASKS) for task in typed or SCORED_TASKS))


def check_writable(path: Path | None) -> None:
    """Fail before the long work rather than after it."""
    if path is None:
        return
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(
            f"Cannot write the file {path}. Name a file in a folder that you can write to."
        )
