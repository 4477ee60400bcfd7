"""docs/api.md, from the public names and their docstrings."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import dadp_bench
from dadp_bench import kit

INTRODUCTION = """\
# Python reference

These are the public names of `dadp_bench` and `dadp_bench.kit`. Anything else may change in any
release. `TASKS` and `SCORED_TASKS` both name the paper's six tasks, and `SPLITS` names their
splits."""


def _call(name: str, value: Any) -> str:
    """Without annotations, which each version of Python prints differently."""
    parts, starred = [], False
    for one in inspect.signature(value).parameters.values():
        if one.kind is one.KEYWORD_ONLY and not starred:
            parts.append("*")
        starred |= one.kind in (one.KEYWORD_ONLY, one.VAR_POSITIONAL)
        stars = {one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}.get(one.kind, "")  # type: ignore[call-overload]
        plain = isinstance(one.default, str | int | float | tuple | None)
        default = "" if one.default is one.empty else f"={one.default!r}" if plain else "=..."
        parts += [] if one.name in ("self", "cls") else [stars + one.name + default]
    return f"{name}({', '.join(parts)})"


def _text(value: Any) -> str:
    about, _, arguments = inspect.cleandoc(value.__doc__ or "").partition("Args:\n")
    listed = re.sub(r"^(\w[\w, ]*):", r"- `\1`:", textwrap.dedent(arguments), flags=re.MULTILINE)
    return (about + listed.replace("\n    ", "\n  ")).strip()


def _section(name: str, value: Any) -> Iterator[str]:
    yield f"### {name}"
    is_class = inspect.isclass(value)
    if not is_class or ("__init__" in vars(value) and not getattr(value, "_is_protocol", False)):
        yield f"```text\n{textwrap.fill(_call(name, value), 100, subsequent_indent='    ')}\n```"
    if not (value.__doc__ or "").startswith(f"{value.__name__}("):  # A dataclass's own.
        yield _text(value)
    members = vars(value).items() if is_class else ()
    yield "\n".join(
        f"- `.{_call(key, one)}`: {' '.join(_text(one).split())}".removesuffix(": ")
        for key, one in members
        if inspect.isfunction(one) and one.__name__ == key and not key.startswith(("_", "model_"))
    )


def page() -> str:
    parts = [INTRODUCTION]
    for module, prefix in ((dadp_bench, ""), (kit, "kit.")):
        values = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
        for title, is_kind in (("Functions", inspect.isfunction), ("Classes", inspect.isclass)):
            parts.append(f"## {title} of `{module.__name__}`")
            for name, value in values.items():
                parts += _section(prefix + name, value) if is_kind(value) else ()
    return "\n\n".join(filter(None, parts))
