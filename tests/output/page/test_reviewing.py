"""Deciding on merges in the report's page, and the files that it gives."""

import csv
import shlex
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import pytest

import effop_cli
from command import column, rows, run, write, write_records

MARKUP = "</script><img src=x onerror=alert(1)>"
HOSTILE = [
    MARKUP, "<b>bold</b> & $title", "<!--<script>", "__proto__", "=1+1", "@a",
    "+1", "-b", "'", "'=quoted",
    "c++ & 100%", "#", "# hash", 'say "a, b"', "semi;colon|bar", "tab\there", "two\nlines",
    "bell\a", "שלום", "alias", "canonical", "```", "Crème", "日本語 🍣",
]  # fmt: skip
VIEWS = ["clusters", "tree", "heat-map", "spectrum", "merges=1"]
ACCEPT, REVERSE, REFUSE = range(3)
PLAIN_PAIRS = [("bicycle", "bike"), ("cycle", "bike"), ("bicycle", "cycle"), ("fig", "pear")]
PLAIN_RECORDS = [
    ("Flat tyre\nwheel chain", "bicycle", "bike"),
    ("Loose chain\nwheel chain spokes", "bike"),
    ("New wheel\nwheel spokes", "cycle"),
    ("Jam\nsugar fruit", "fig"),
    ("Compote\nsugar fruit", "pear"),
    ("Pie\nsugar pastry", "Crème"),
    ("Tart\nfruit pastry", "creme"),
]


def write_report(corpus, folder, pairs, keep_apart=None, title=None, **reading):
    """Write a report whose candidates are the given pairs, whatever `duplicates` makes of them."""
    figures = {"score": 0.8, "reasons": ["given"], "relation": "same"}

    def given_candidates(likeness, *arguments):
        found = [(*pair, int(pair == PLAIN_PAIRS[0]), *figures.values()) for pair in pairs]
        return replace(
            effop_cli.list_tags(likeness.operator.problem.model),
            columns=("tag", "other", "shared_docs", *figures),
            blocks=lambda: [found],
            summary={"plausible": len(pairs)},
        )

    with pytest.MonkeyPatch.context() as patch, effop_cli.load(corpus, **reading) as model:
        patch.setattr("effop_cli.analysis.report.contents.merge_candidates", given_candidates)
        effop_cli.write_report(effop_cli.report(model, keep_apart=keep_apart, title=title), folder)
    return Path(folder)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    corpus = write_records(PLAIN_RECORDS, folder / "my posts.jsonl")
    return write_report(corpus, folder / "report", PLAIN_PAIRS)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    written = {"'=quoted": "''=quoted"}  # reading a corpus takes one apostrophe off too
    records = [
        {
            "id": MARKUP + name,
            "title": MARKUP,
            "text": f"{a} {b}",
            "tags": [written.get(name, name)],
        }
        for name, (a, b) in zip(
            HOSTILE, pairwise(["fig", "pear", "plum", "lime"] * 9), strict=False
        )
    ]
    corpus = write_records(records, folder / "corpus.jsonl")
    return write_report(corpus, folder / "report", list(pairwise(HOSTILE)), title=MARKUP)


def button(page, candidate, choice):
    return page.locator(".candidate").nth(candidate).locator(".choices button").nth(choice)


def decided(page):
    return page.locator(".decided li span").all_text_contents()


def downloaded(page, name):
    with page.expect_download() as download:
        page.click(f"text=Download {name}")
    assert download.value.suggested_filename == name
    download.value.save_as(name)
    return Path(name)


def cells_of(path, encoding="utf-8-sig"):
    with path.open(encoding=encoding, newline="") as stream:
        return list(csv.reader(stream))


def test_a_candidate_opens_in_place_with_both_tags(visit, plain):
    page = visit(plain, "#merges")
    assert not page.is_visible(".sides")
    page.press(".candidate summary", "Enter")
    card = page.locator(".candidate").first
    one, other = (side.bounding_box() for side in card.locator(".side").all())
    assert one["y"] == other["y"]
    assert card.locator(".side h4").all_text_contents() == [
        "bicycle 1 document",
        "bike 2 documents",
    ]
    assert card.locator("details > p").text_content() == "Linking words: chain, wheel"
    assert card.locator(".shared b").all_text_contents() == ["Flat tyre"]
    assert "wheel chain spokes" in card.locator(".side p").all_text_contents()


def test_decisions_survive_a_reload_and_download_as_files(visit, plain):
    page = visit(plain, "#merges")
    button(page, 0, REFUSE).click()
    button(page, 0, ACCEPT).click()
    button(page, 1, REVERSE).press("Space")
    assert page.evaluate("document.activeElement.textContent") == "Merge into cycle"
    button(page, 3, REFUSE).click()
    page.reload()
    pressed = page.locator("[aria-pressed=true]").all_text_contents()
    assert pressed == ["Merge into bike", "Merge into cycle", "Keep apart"]
    assert page.text_content("#undecided") == "1"
    assert cells_of(downloaded(page, "apart.csv")) == [["tag", "other"], ["fig", "pear"]]
    merges = [["alias", "canonical"], ["bicycle", "bike"], ["bike", "cycle"]]
    assert cells_of(downloaded(page, "aliases.csv")) == merges

    corpus = str(plain.parent / "my posts.jsonl")
    preview, edit, again = map(shlex.split, page.locator(".command code").all_text_contents())
    assert preview == ["effop", "apply", corpus, "--alias", "aliases.csv"]
    assert edit == [*preview, "--write"]
    assert again == ["effop", "report", corpus, "--keep-apart", "apart.csv", "-o", "report/"]

    button(page, 0, ACCEPT).click()
    page.click(".decided li:has-text('fig') button")
    assert decided(page) == ["bike → cycle"]


def test_another_report_has_its_own_decisions(visit, plain):
    button(visit(plain, "#merges"), 0, ACCEPT).click()
    copy = write("copy/index.html", (plain / "index.html").read_bytes())
    assert decided(visit(copy.parent, "#merges")) == []


def test_a_decision_that_contradicts_another_is_refused(visit, plain):
    page = visit(plain, "#merges")
    button(page, 0, ACCEPT).click()
    button(page, 1, REVERSE).click()
    for choice, cause in [
        (ACCEPT, "You already merge “bicycle” into “bike”."),
        (REVERSE, "Your other merges already turn “bicycle” into “cycle”."),
        (REFUSE, "“bicycle” and “cycle” would be both merged and kept apart."),
    ]:
        button(page, 2, choice).click()
        assert page.locator(".candidate .warning").nth(2).text_content().startswith(cause)
    assert decided(page) == ["bike → cycle", "bicycle → bike"]


def test_the_shown_command_applies_a_download_with_its_earlier_rows_and_encoding(visit):
    corpus = write_records(PLAIN_RECORDS)
    earlier = write("earlier.csv", "cycle,bike\ncrème,Crème\n".encode("cp1252"))
    refused = write("refused.csv", "fig,pear\n")
    pairs = [("Crème", "creme"), ("fig", "bike")]
    reading = {"alias": earlier, "tags_encoding": "cp1252"}
    page = visit(write_report(corpus, "report", pairs, refused, **reading), "#merges")
    button(page, 0, ACCEPT).click()
    button(page, 1, REFUSE).click()
    aliases, apart = downloaded(page, "aliases.csv"), downloaded(page, "apart.csv")
    assert cells_of(aliases, "cp1252")[1:] == [["cycle", "bike"], ["Crème", "creme"]]
    assert cells_of(apart, "cp1252")[1:] == [["fig", "pear"], ["fig", "bike"]]
    run(*shlex.split(page.text_content("code:has-text('--write')"))[1:])
    left = column("tag", "tags", "--list", corpus)
    assert sorted(left) == ["bicycle", "bike", "creme", "fig", "pear"]


def test_hostile_names_show_as_text(visit, at_each, hostile):
    page = visit(hostile)
    assert page.text_content("h1 bdi") == MARKUP
    headings = "[...document.querySelectorAll('#panel :is(h2, b)')].map(each => each.textContent)"
    addresses = [f"tag={quote(name, safe='')}" for name in HOSTILE]
    assert at_each(addresses, headings) == [[name, MARKUP] for name in HOSTILE]
    assert at_each(VIEWS, "document.images.length") == [0] * len(VIEWS)
    assert set(page.locator("#cluster-cards .chip bdi").all_text_contents()) == set(HOSTILE)
    assert page.locator("b:text-is('bold')").count() == 0


def test_hostile_names_read_back_exactly(visit, hostile):
    """Pairs are merged and kept apart in turn, so that the names stand in both columns."""
    page, pairs = visit(hostile, "#merges"), list(pairwise(HOSTILE))
    decide = """(cards, choices) => cards.forEach((card, i) =>
        card.querySelectorAll(".choices button")[choices[i % 2]].click())"""
    page.locator(".candidate").evaluate_all(decide, [ACCEPT, REFUSE])
    aliases, apart = downloaded(page, "aliases.csv"), downloaded(page, "apart.csv")
    cells = [cell for path in (aliases, apart) for row in cells_of(path) for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)

    corpus = hostile.parent / "corpus.jsonl"
    merged = rows("tags", "--list", corpus, "--alias", aliases)
    kept = {pair[1]: set(pair) for pair in pairs[::2]}
    assert {row["tag"]: set(row["spellings"]) for row in merged} == kept
    with effop_cli.load(corpus) as model:
        read_back = effop_cli.report(model, keep_apart=apart).page["keep_apart"]["rows"]
    assert read_back == [list(pair) for pair in pairs[1::2]]


def test_a_single_tag_has_every_view(visit, at_each):
    corpus = write_records([("fig pear", "a"), ("fig plum",), ("pear plum",)])
    run("report", corpus, "-o", "report")
    page = visit(Path("report"))
    titles = at_each(["tag=a", *VIEWS], "document.title.split(' · ')[0]")
    assert titles == ["a", "Clusters", "Tree", "Heat map", "Spectrum", "Merges"]
    assert page.text_content("#candidates") == "No two tags look like one."
