"""Figures and tables as text. Users' words are escaped for each format."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, stdev
from textwrap import fill
from typing import Any

from tabulate import tabulate

from dadp_bench.plumbing.errors import choose

FORMATS = "terminal", "markdown", "latex", "csv", "json"
WIDTH = 120
"""Of a terminal."""
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "*": "{*}",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
}


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_{}\[\]<>#!|~&$@]|:(?!\s))", r"\\\1", text).replace("www.", r"www\.")


def csv_text(value: Any) -> Any:
    """Spreadsheets run a cell that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value


def html_paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def spread(values: Sequence[float | None], digits: int) -> str:
    """The mean over training seeds and, with more than one, their standard deviation."""
    numbers = [value for value in values if value is not None]
    if not numbers:
        return "-"
    mean = f"{fmean(numbers):z.{digits}f}"
    return mean if len(numbers) == 1 else f"{mean} ± {stdev(numbers):.{digits}f}"


def text_table(
    rows: Sequence[Sequence[object]], headers: Sequence[str], labels: int, style: str = "simple"
) -> str:
    """`labels` columns aligned left, then figures aligned right. Style `pipe` is Markdown."""
    alignment = ["left"] * labels + ["right"] * (len(headers) - labels)
    return tabulate(
        rows, headers, style, disable_numparse=True, colalign=alignment if rows else None
    )


def titled_table(
    title: str,
    rows: Sequence[Sequence[str]],
    headers: Sequence[str],
    labels: int,
    notes: Sequence[str],
    format: str,
) -> str:
    """In terminal, markdown, latex or html. Every part is plain text, which this escapes."""
    if format == "html":
        table = text_table(rows, headers, labels, "html")
        return "\n".join([html_paragraph(title), table, *map(html_paragraph, notes)])
    escape = {"latex": latex_text, "markdown": markdown_text}.get(format, str)
    headers, *rows = ([escape(cell) for cell in row] for row in (headers, *rows))
    if format == "latex":
        head, *body = (" & ".join(row) + r" \\" for row in (headers, *rows))
        lines = [
            r"\begin{table*}",
            rf"\caption{{{latex_text(' '.join([f'{title}.', *notes]))}}}",
            r"\smallskip\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * labels}{'r' * (len(headers) - labels)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table*}",
        ]
        return "\n".join([r"% Needs \usepackage{booktabs,graphicx}", *lines])
    if format == "markdown":
        table = text_table(rows, headers, labels, "pipe")
        return "\n\n".join([f"#### {escape(title)}", table, *map(escape, notes)])
    wrapped = "\n".join(fill(note, WIDTH) for note in notes)
    return "\n\n".join(
        filter(None, [fill(title, WIDTH), text_table(rows, headers, labels), wrapped])
    )


def csv_table(records: Sequence[Mapping[str, Any]]) -> str:
    text, columns = io.StringIO(), [*{name: 0 for record in records for name in record}]
    lines: list[list[Any]] = [
        columns,
        *([record.get(name) for name in columns] for record in records),
    ]
    csv.writer(text, lineterminator="\n").writerows(map(csv_text, line) for line in lines if line)
    return text.getvalue().rstrip("\n")


def json_lines(content: Mapping[str, Any]) -> str:
    """With one line a field or list item, so that diffs stay readable."""

    def field(name: str, value: Any) -> str:
        if isinstance(value, list) and value:
            return f' "{name}": [\n  ' + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return f' "{name}": {json.dumps(value)}'

    return "{\n" + ",\n".join(field(*item) for item in content.items()) + "\n}\n"


def in_format(
    typed: str, records: Callable[[], list[dict[str, Any]]], tables: Callable[[str], str]
) -> str:
    """Programs get the records, and people the tables."""
    format = choose("format", typed, FORMATS)
    if format == "json":
        return json.dumps(records(), indent=1)
    return csv_table(records()) if format == "csv" else tables(format)
