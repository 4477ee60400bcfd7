"""The leaderboard's page, from disk in a browser."""

import csv
import shutil
from contextlib import contextmanager
from urllib.parse import unquote

import pytest

from support import HOSTILE, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
playwright = pytest.importorskip("playwright.sync_api")


@contextmanager
def opened(cli, board, folder, width):
    """It may raise no error, open no dialog, and ask for nothing but itself."""
    assert cli("leaderboard", "build", "--dir", board, "--out", folder)[0] == 0
    events, address = [], (folder / "index.html").as_uri()
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda happened: events.append(happened))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        browser.close()
    assert events == [address]


def test_it_sorts_and_users_words_stay_text(cli, board, tmp_path, one_task):
    with opened(cli, board, tmp_path, 360) as page:
        table = page.locator("#OOD table.sortable").filter(has_text="Two seeds")
        for descending in (True, False):
            table.get_by_role("button", name="Mean").press("Enter")
            cells = table.locator("tbody td:nth-child(3)")
            values = cells.evaluate_all("cells => cells.map(c => +c.dataset.value)")
            assert len(values) == 3 and values == sorted(values, reverse=descending)
        table.get_by_role("link", name=HOSTILE, exact=True).click()
        playwright.expect(page.locator(".entry[open] .heat button")).to_have_count(25 + 15)
        assert page.locator(".entry[open] a").last.get_attribute("href").endswith("'\"<i>")
        assert page.locator("img").count() == 0


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.slow
def test_a_stranger_can_read_the_real_board(cli, tmp_path, width):
    with opened(cli, ROOT / "leaderboard", tmp_path, width) as page:
        text = page.locator("body").inner_text()
        for words in (
            "inside the training ranges",
            "Bodies in a score",
            "Tomizuka",
            "pip install",
            "not comparable",
        ):
            assert words in text
        table = page.locator("#OOD table.sortable").first
        hidden = table.evaluate(
            "t => (t.parentElement.scrollLeft = 9999, t.parentElement.scrollLeft)"
        )
        assert (hidden == 0) == (width == 1280)
        link = table.get_by_role("link", name="DADP", exact=True)
        assert link.bounding_box()["x"] >= 0

        copied = table.evaluate(
            "t => (getSelection().selectAllChildren(t), getSelection().toString())"
        )
        assert len(copied.strip().splitlines()) == table.locator("tr").count()

        for _ in range(2):
            link.click()
            entry = page.locator(".entry[open]")
            entry.locator(".heat button").first.focus()
            page.keyboard.press("Tab")
            playwright.expect(entry.locator("output").first).to_contain_text(
                "Body 1: left_leg_mass"
            )
            assert page.locator("nav").bounding_box()["y"] == 0
            entry.locator("summary").click()

        files = page.locator("a[download]").evaluate_all(
            "all => all.map(a => a.getAttribute('href'))"
        )
        assert {"entries/dadp.json", "entries/reruns/dadp.json"} <= set(files)
        assert all((tmp_path / unquote(file)).is_file() for file in files)
    with (tmp_path / "tables/leaderboard.csv").open(encoding="utf-8") as table:
        assert "Fixed" in [row["name"] for row in csv.DictReader(table)]
