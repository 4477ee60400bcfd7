"""docs/commands.md, from the command line's own help."""

import inspect
from collections.abc import Iterator

from cyclopts import App

from dadp_bench.cli.main import app

INTRODUCTION = """\
# Command reference

`dadp-bench COMMAND --help` prints the same text. A flag that takes several values takes them in a
row, as in `--task Hopper Ant`. Names of tasks, splits and agents may be in any
letter case. A command exits with 2 for bad input, 1 for any other failure, and 130 after Ctrl-C."""


def _sections(group: App, path: str) -> Iterator[str]:
    if group.default_command is None:
        for name in sorted(name for name in group if not name.startswith("-")):
            yield from _sections(group[name], f"{path} {name}")
        return
    yield f"## {path}"
    yield (inspect.getdoc(group.default_command) or "").partition("Args:")[0].strip()
    lines = []
    for one in group.assemble_argument_collection(
        default_parameter=app.default_parameter, parse_docstring=True
    ):
        if one.children:
            continue
        names, default = ", ".join(f"`{name}`" for name in one.names), one.field_info.default
        fixed = default not in (None, one.field_info.empty) and default is not False
        note = " (required)" if one.required else f" (default `{default}`)" if fixed else ""
        lines.append(
            f"- {names}{note}: {' '.join((one.parameter.help or '').split())}".removesuffix(": ")
        )
    yield "\n".join(lines)


def page() -> str:
    return "\n\n".join(filter(None, [INTRODUCTION, *_sections(app, "dadp-bench")]))
