"""Reading the files that users type: bounded in size and depth, with errors that name the cause."""

import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from dadp_bench.plumbing.errors import InputError

if TYPE_CHECKING:
    from pydantic import ValidationError

MAX_YAML_BYTES = 2**20
MAX_YAML_DEPTH = 16
_LOOKALIKE_SPACE = re.compile(r"[\u00a0\u2000-\u200d\u202f\u205f\u2060\u3000]")


def read_bounded(path: str | Path, limit: int) -> bytes:
    """The file's content, if it is a regular file of at most `limit` bytes."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the path.")
    if path.stat().st_size > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB for such a file.")
    return path.read_bytes()


def read_gzipped(path: str | Path, limit: int) -> bytes:
    """As `read_bounded`, of what a gzip file holds."""
    try:
        with gzip.open(io.BytesIO(read_bounded(path, limit))) as file:
            content = file.read(limit + 1)
    except OSError, EOFError, zlib.error:
        raise InputError(f"{path} is not a whole gzip file. Restore it.") from None
    if len(content) > limit:
        raise InputError(f"{path} unpacks to more than the limit of {limit // 2**20} MB.")
    return content


class _TextLoader(yaml.CBaseLoader):
    """Leaves every scalar as text: YAML's own typing reads `1e-3` as a word and `010` as 8."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            name = key.value.lower() if isinstance(key, yaml.ScalarNode) else id(key)
            if name in seen:
                problem = f"{key.value!r} is given twice in one mapping"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def read_yaml(path: str | Path) -> Any:
    """Lists, mappings and text. Whoever knows what a value means converts it."""
    content = read_bounded(path, MAX_YAML_BYTES)
    _refuse_lookalike_spaces(path, content.decode("utf-8-sig", "replace"))
    too_deep = InputError(f"{path} nests deeper than the limit of {MAX_YAML_DEPTH} levels.")
    try:
        depth = 0
        for event in yaml.parse(content, _TextLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise too_deep
        return yaml.load(content, _TextLoader)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # The scanner reads ahead, to a limit of its own.
            raise too_deep from None
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = " ".join(part for part in (error.context, error.problem) if part)
        raise InputError(f"{path}{line} is not valid YAML: {cause}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _refuse_lookalike_spaces(path: str | Path, text: str) -> None:
    """Text pasted from a web page has spaces that YAML reads as letters."""
    for number, line in enumerate(text.split("\n"), start=1):
        if found := _LOOKALIKE_SPACE.search(line.partition("#")[0]):
            name = f"U+{ord(found[0]):04X} {unicodedata.name(found[0])}"
            raise InputError(
                f"{path}, line {number} has a non-breaking or invisible space ({name}). "
                "Replace it with an ordinary space."
            )


def first_problem(error: ValidationError) -> str:
    """Where validation first failed and why, without echoing what may be a huge value."""
    problem = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(ascii(part).strip("'")[:40] for part in problem["loc"][:8])
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
