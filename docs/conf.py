"""The site: the manual, and the leaderboard within it. `sphinx-build docs site` builds it."""

import functools
import re
from pathlib import Path

from sphinx.application import Sphinx

import dadp_bench
from dadp_bench.cli.main import app as command_line
from dadp_bench.core.suite import OURS
from dadp_bench.leaderboard.entry import load_entries
from dadp_bench.leaderboard.site import Board, checked_address
from dadp_bench.scores.standing import OVERALL

ROOT = Path(__file__).parents[1]
BOARD = "board"
"""The leaderboard's folder within the site."""
PICTURED = "Walker2d", "HalfCheetahRewired", "AntDir", "QuadrupedDamaged"
"""A task of each suite, for the front page."""

project = "dadp-bench"
release = dadp_bench.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
smartquotes = False  # It would turn the dashes of a flag into one.
default_role = "code"
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 90

html_theme = "furo"
html_title = project
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_show_copyright = html_copy_source = False
html_show_search_summary = False  # A page that is opened from disk may not fetch others.


@functools.cache
def board() -> Board:
    return Board(load_entries(ROOT / "leaderboard"))


def suite_cards() -> str:
    cards = (
        f"- [![{task}](images/tasks/{task.lower()}.webp)]({suite.name}.md)\n\n"
        f"  [**{suite.name}**]({suite.name}.md): {suite.about}\n"
        for suite, task in zip(OURS, PICTURED, strict=True)
    )
    return "```{container} suites\n" + "\n".join(cards) + "```"


def overall_table() -> str:
    lines = [line for line in board().overview.lines if OVERALL in line.summaries]
    return as_html(board().render("overview.html.j2", lines=lines, page=f"{BOARD}/index.html"))


def commands() -> str:
    """Without Cyclopts' own contents, since the theme has those."""
    text = command_line.generate_docs("markdown", heading_level=2, flatten_commands=True)
    sections = text[text.index("\n## dadp-bench ") :]
    return re.sub(r"\[(`[^`]+`)\]\(#.*?\)", r"\1", sections)


def as_html(text: str) -> str:
    """On one line, so that nothing in an entry's name can end the block."""
    return "```{raw} html\n" + " ".join(text.splitlines()) + "\n```"


def link_on_the_site(match: re.Match[str], repository: str | None) -> str:
    """The pages link to the repository's files, as they must for a reader who is there."""
    text, path, anchor = match.groups(default="")
    if path in ("CHANGELOG.md", "CONTRIBUTING.md"):
        return f"[{text}]({path.lower()}{anchor})"
    if path == "leaderboard":
        return f'<a href="{BOARD}/index.html{anchor}">{text}</a>'
    if repository:
        return f"[{text}]({repository}{path and '/blob/HEAD/'}{path}{anchor})"
    return match[0] if (ROOT / path).is_file() else text


def adapt_page(app: Sphinx, name: str, source: list[str]) -> None:
    repository, text = checked_address(app.config.repository), source[0]
    if name in ("changelog", "contributing"):
        text = (ROOT / f"{name.upper()}.md").read_text(encoding="utf-8").replace("](docs/", "](")
        text = re.sub(r"\]\((?=[A-Z]+\.md)", "](../", text)
    if "/" not in name:
        links = r"\[([^\[\]]*)\]\(\.\./([^)#]*)(#[^)]*)?\)"
        text = re.sub(links, lambda match: link_on_the_site(match, repository), text)
    if name == "commands":
        text = text.replace("<!-- commands -->", commands())
    if name == "index":
        text = text.replace("<!-- suites -->", suite_cards())
        text = text.replace("<!-- citation -->", as_html(board().render("citation.html.j2")))
        text = text.replace("<!-- overall table -->", overall_table())
    source[0] = text


def write_board(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        board().write(app.outdir / BOARD, app.config.repository, manual="..")


def setup(app: Sphinx) -> None:
    app.add_config_value("repository", "", "env")
    app.connect("source-read", adapt_page)
    # Sphinx cannot see that the entries, or the pages outside docs/, have changed.
    app.connect("env-get-outdated", lambda *_: ["index", "changelog", "contributing"])
    app.connect("build-finished", write_board)
