"""The report, and its page in a real browser."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from command import HOME, error, rows, run, snapshot, write, write_records
from reference import random_corpus

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    "$x^$",
    "<b>bold</b> &amp; {{ 7 }}",
    "__proto__",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def report_on(browser):
    """Open a corpus's page, which must then raise no error or dialog and fetch nothing."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda failure: trouble.append(failure))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    own = ("data:", Path("report/index.html").resolve().as_uri())
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))

    def opened(corpus):
        run("report", corpus, "-o", "report")
        page.goto(own[1])
        page.wait_for_selector("body.drawn")
        return page

    yield opened
    page.close()
    assert trouble == []


def test_the_files_hold_the_commands_results():
    run("report", HOME, "-o", "report")
    write("report/mine.txt", "kept")
    run("report", HOME, "-o", "report")
    files = snapshot("report")
    assert files["mine.txt"] == b"kept"
    for name, command in (("related", "tags"), ("clusters", "cluster"), ("duplicates",) * 2):
        assert json.loads(files[f"{name}.json"])["rows"] == rows(command, HOME)
        assert files[f"{name}.csv"].decode() == run(command, HOME).stdout


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    assert "pip install '.[report]'" in error("report", HOME, "-o", "report")


def test_search_and_plots(report_on):
    page = report_on(HOME)
    page.fill("#search", "PIZ")
    assert page.inner_text("#detail h3") == "pizza"
    assert "dough" in page.inner_text("#detail tr:has-text('sourdough')")
    assert page.locator("#detail .example").count() == 3
    page.click("#merges button:has-text('bicycle')")
    assert page.inner_text("#detail h3") == "bicycle"
    page.fill("#search", "zzz")
    assert "No tag" in page.inner_text("#detail")
    assert page.locator("#map .point").count() == 18
    assert "coffee" in page.locator("#map text").all_text_contents()
    assert page.locator("#heat image").count() == 1


def test_hostile_names_show_as_text(report_on):
    corpus = random_corpus(0)
    names = dict(zip(corpus.tags, HOSTILE, strict=False))
    records = [
        record | {"title": HOSTILE[0], "tags": [names.get(tag, tag) for tag in record["tags"]]}
        for record in corpus.records()
    ]
    page = report_on(write_records(records))
    for name in HOSTILE:
        page.fill("#search", name)
        assert page.inner_text("#detail h3") == name
        assert HOSTILE[0] in page.inner_text("#detail .example")
    assert page.locator("img").count() == 0
    assert {"$x^$", "__proto__"} <= set(page.locator("#heat .ytick text").all_text_contents())


def test_one_tag(report_on):
    page = report_on(write_records([("fig pear", "a"), ("fig plum",), ("pear plum",)]))
    assert page.inner_text("#detail h3") == "a"
