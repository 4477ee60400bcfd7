"""The site, from disk in a browser: the leaderboard alone, and with the manual."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import pytest

import dadp_bench
from dadp_bench.core.suite import OURS
from dadp_bench.leaderboard.entry import read_entry
from support import HOSTILE, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
REPOSITORY = "https://example.org/lab/bench"
SHOWN = ".view:not([hidden])"
DESKTOP, PHONE = 1280, 390


@contextmanager
def opened(file, width=DESKTOP, address=""):
    """It may raise no error, open no dialog, and ask for nothing but files that it has."""
    events = []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda happened: events.append(happened))
        page.on("request", lambda asked: asked.url.startswith("file:") or events.append(asked.url))
        page.goto(file.as_uri() + address)
        yield page
        assert overflow(page) <= 0
        browser.close()
    assert events == []


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def choose(page, switch, name):
    link = page.get_by_role("group", name=switch).get_by_role("link", name=name, exact=True)
    link.click()
    expect(link).to_have_attribute("aria-current", "true")


def cells(table):
    return table.evaluate("t => [...t.rows].map(r => [...r.cells].map(c => c.textContent))")


@pytest.fixture
def small(cli, board, tmp_path, one_task):
    assert cli("leaderboard", "build", "--dir", board, "--out", tmp_path)[0] == 0
    return tmp_path / "index.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("sphinx")
    out = tmp_path_factory.mktemp("site")
    options = "--fail-on-warning", "--quiet", "--define", f"repository={REPOSITORY}"
    subprocess.run([sys.executable, "-m", "sphinx", ROOT / "docs", out, *options], check=True)
    return out


def test_it_sorts_and_users_words_stay_text(small):
    with opened(small, 360, "#suite=bodies&track=zero-shot-none") as page:
        table = page.locator(f"{SHOWN} table.sortable")
        for descending in (True, False):
            table.get_by_role("button", name="Mean").press("Enter")
            means = table.locator("tbody td:nth-child(3)")
            values = means.evaluate_all("cells => cells.map(c => +c.dataset.value)")
            assert len(values) == 3
            assert values == sorted(values, reverse=descending)
        table.get_by_role("link", name=HOSTILE, exact=True).click()
        expect(page.locator(f"{SHOWN} .heat button")).to_have_count(25 + 15)
        expect(page.locator(f"{SHOWN} code")).to_have_text(HOSTILE)
        assert page.locator(f"{SHOWN} a").last.get_attribute("href").endswith("'\"<i>")
        page.get_by_role("link", name="Compare it").click()
        expect(page.locator("#compare th").nth(1)).to_have_text(HOSTILE)
        assert page.locator("img").count() == 0


def test_past_the_limit_of_pairs_a_difference_has_no_interval(cli, small, board, monkeypatch):
    monkeypatch.setattr("dadp_bench.leaderboard.pairs.MOST_PAIRED", 1)
    assert cli("leaderboard", "build", "--dir", board, "--out", small.parent)[0] == 0
    with opened(small, address="#compare=steady&with=two-seeds") as page:
        expect(page.locator(".caution")).to_contain_text("run dadp-bench compare")
        _, ours, theirs, difference = cells(page.locator("#compare table"))[-1]
        assert float(difference) == pytest.approx(float(ours) - float(theirs))


@pytest.mark.parametrize(
    "address", ["#entry=none", "#suite=%3Cb%3E&split=", "#compare=constructor"]
)
def test_an_address_that_names_nothing_still_shows_a_view(small, address):
    with opened(small, address=address) as page:
        expect(page.locator(SHOWN)).to_have_count(1)


def test_the_commands_for_submitting_lead_to_the_main_track(cli, small, runs, monkeypatch):
    with opened(small, address="#submit") as page:
        script = page.locator("#submit pre").last.inner_text()
    monkeypatch.chdir(small.parent)
    shutil.copytree(runs / "steady", "policies")
    for command in script.replace("\\\n", "").splitlines():
        assert cli(*shlex.split(command)[1:])[0] == 0
    assert read_entry(small.parent / "leaderboard/my-method.json").in_main_track


def test_a_repository_must_be_a_web_address(cli, tmp_path):
    flags = "--dir", tmp_path, "--out", tmp_path / "site", "--repository", "javascript:alert(1)"
    status, _, errors = cli("leaderboard", "build", *flags)
    assert status == 2
    assert "starts with https://" in errors


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
@pytest.mark.slow
def test_the_front_page_shows_the_suites_and_the_best_agent_and_leads_on(site, width):
    with opened(site / "index.html", width) as page:
        widths = page.locator(".suites img").evaluate_all("all => all.map(i => i.naturalWidth)")
        assert len(widths) == len(OURS)
        assert all(widths)
        assert "2602.04037" in page.locator("article").inner_text()
        assert page.locator(".actions a").last.get_attribute("href") == REPOSITORY
        assert overflow(page) <= 0
        best = page.locator("table.overview tbody tr:not(.control)").first
        expect(best).to_contain_text("Kalman")
        best.get_by_role("link").nth(1).click()
        expect(page.locator(f"{SHOWN} h1")).to_have_text(
            "rewired, OOD: zero-shot, dataset recovery"
        )
        page.get_by_role("link", name="dadp-bench", exact=True).click()
        expect(page.locator(".suites")).to_be_visible()


@pytest.mark.slow
def test_the_manual_can_be_searched_and_its_reference_has_types(site):
    with opened(site / "search.html", address="?q=VecNormalize") as page:
        page.get_by_role("link", name="Portable policies").last.click()
        expect(page.locator("h1")).to_contain_text("Portable policies")
        page.goto((site / "api.html").as_uri())
        expect(page.locator('[id="dadp_bench.load_result"]')).to_contain_text("Result")
        missing = [
            name for name in dadp_bench.__all__ if not page.locator(f'[id$=".{name}"]').count()
        ]
        assert set(missing) <= {"__version__", "SCORED_TASKS", "SPLITS", "TASKS", "Count"}
        page.goto((site / "commands.html").as_uri())
        expect(page.locator("article")).to_contain_text("--simulator-steps")


@pytest.mark.slow
def test_every_file_that_a_page_names_is_there(site):
    pages = list(site.rglob("*.html"))
    assert all((site / f"tasks/{task.lower()}.html") in pages for own in OURS for task in own.tasks)
    for page in pages:
        for target in re.findall(r' (?:href|src)="([^"]+)"', page.read_text(encoding="utf-8")):
            parts = urlsplit(target)
            assert parts.scheme or (page.parent / unquote(parts.path)).exists(), (page, target)


@pytest.mark.slow
def test_the_switches_keep_the_other_choices_and_put_them_in_the_address(site):
    with opened(site / "board/index.html") as page:
        expect(page.locator(SHOWN)).to_have_id("overview")
        choose(page, "Suite", "rewired")
        choose(page, "Track", "zero-shot, trained in the simulator")
        choose(page, "Split", "IID")
        assert page.url.endswith("#suite=rewired&split=IID&track=zero-shot-simulator")
        choose(page, "Suite", "bodies")
        page.go_back()
        page.reload()
        expect(page.locator(f"{SHOWN} h1")).to_contain_text("rewired, IID: zero-shot, trained in")

        shown = cells(page.locator(f"{SHOWN} table.sortable"))[1:]
        file = page.locator(SHOWN).get_by_role("link", name="CSV").get_attribute("href")
    with (site / "board" / file).open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert [row["name"] for row in rows] == [row[1] for row in shown]
    leading = [row[1] for row in shown if row[2].endswith("*")]
    assert leading == [row["name"] for row in rows if row["leads_fixed"] == "True"]
    assert "RMA" in leading
    assert "Fixed" not in leading


@pytest.mark.slow
def test_each_table_has_its_own_heading_and_hides_no_column(site):
    with opened(site / "board/index.html") as page:
        headings = page.locator(".view h1").all_text_contents()
        assert len(set(headings)) == len(headings)
        page.evaluate("document.querySelectorAll('.view').forEach(view => view.hidden = false)")
        hidden = page.locator(".scroll:has(.scores)").evaluate_all(
            "all => all.map(box => box.scrollWidth - box.clientWidth)"
        )
        assert len(hidden) > 40
        assert not any(hidden)


@pytest.mark.parametrize("pair", [("kalman", "dadp-recovery"), ("dadp-recovery", "kalman")])
@pytest.mark.slow
def test_two_entries_compare_as_the_command_has_them(site, pair):
    ours, theirs = (read_entry(ROOT / f"leaderboard/{name}.json").summary("IID") for name in pair)
    with opened(site / "board/index.html", address=f"#compare={pair[0]}") as page:
        page.get_by_label("Against").select_option(pair[1])
        page.locator("select[name=split]").select_option("IID")
        expect(page).to_have_url(re.compile(f"with={pair[1]}&split=IID"))
        page.reload()
        shown = [row[-1] for row in cells(page.locator("#compare table"))[1:]]
    assert shown == [ours.lead_over(theirs, task).as_lead() for task in (*ours.tasks, None)]


@pytest.mark.slow
def test_a_heat_strip_is_one_tab_stop_and_takes_the_arrow_keys(site):
    with opened(site / "board/index.html", address="#entry=dadp") as page:
        entry = page.locator(SHOWN)
        expect(entry).to_contain_text("on the suite bodies")
        expect(entry).to_contain_text("dadp-bench sweep sweeps/table1.yaml")
        entry.locator(".heat button").first.focus()
        page.keyboard.press("ArrowRight")
        expect(entry.locator("output").first).to_contain_text("Body 1: left_leg_mass")
        page.keyboard.press("Tab")
        expect(entry.locator(".heat").nth(1).locator("button").first).to_be_focused()


@pytest.mark.parametrize("address", ["", "#suite=meta", "#entry=dadp", "#compare", "#submit"])
@pytest.mark.slow
def test_links_can_be_tapped_on_a_phone(site, address):
    with opened(site / "board/index.html", PHONE, address) as page:
        links = page.locator(":is(nav, .switch, .links, table) a:visible")
        assert min(links.evaluate_all("all => all.map(a => a.offsetHeight)")) >= 44
