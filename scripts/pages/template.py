"""A page from its template in this folder."""

from collections.abc import Callable
from pathlib import Path

import jinja2


def render(name: str, *tables: Callable[..., str], **others: object) -> str:
    """The template calls each of `tables` by its own name."""
    text = Path(__file__).with_name(f"{name}.md.j2").read_text(encoding="utf-8")
    named = {one.__name__: one for one in tables}
    return jinja2.Template(text, undefined=jinja2.StrictUndefined).render(named, **others)
