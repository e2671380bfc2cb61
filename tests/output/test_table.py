"""How a table is laid out."""

import io
from pathlib import Path

import effop_cli
from effop_cli.results import Captions, Layout, Result, Tree


def result_of(columns, rows, **layout):
    return Result(
        command="any", columns=columns, settings={}, summary={}, blocks=lambda: [rows],
        most_rows=len(rows), layout=Layout(title="Title", **layout),
    )  # fmt: skip


def body(columns, rows, **layout):
    """Return the lines under the title, the headings and the rule."""
    stream = io.StringIO()
    effop_cli.write(result_of(columns, rows, **layout), stream, format="table")
    return stream.getvalue().splitlines()[3:]


def test_a_name_wider_than_the_terminal_breaks_at_its_joints(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    name = "content/posts/2021-04-sourdough-starter-troubleshooting.md"
    assert body(("doc", "n"), [(name, 7)]) == [
        "content/posts/2021-04-  7",
        "sourdough-starter-",
        "troubleshooting.md",
    ]


def test_captions_give_way_before_a_name_is_broken():
    captions = (Captions("title", "doc", lambda doc: "A title"), Captions("docs", "tag", len))
    assert body(("doc", "tag"), [("a.md", "tea")], captions=captions) == [
        "a.md  A title  tea     3"
    ]
    doc, tag = "d" * 25, "t" * 45
    assert body(("doc", "tag"), [(doc, tag)], captions=captions) == [f"{doc}  {tag}    45"]


def test_a_tree():
    rows = [("rye", "bread", 9), ("green", "tea", 8), ("bread", "food", 7), ("soup", "food", 6)]
    assert body(("tag", "parent", "n"), rows, tree=Tree("tag", "parent")) == [
        "tea",
        "└─ green   8",
        "food",
        "├─ bread   7",
        "│  └─ rye  9",
        "└─ soup    6",
    ]


def test_rows_that_are_not_worth_showing_are_left_out_without_a_word():
    assert body(("tag",), [("a",), ("b",), ("c",)], worth_showing=2) == ["a", "b"]


def test_forced_colour_reaches_standard_output_but_no_file(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = result_of(("tag",), [("tea",)])
    effop_cli.write(result, format="table")
    effop_cli.write(result, "a.txt")
    assert "\x1b[" in capsys.readouterr().out
    assert b"\x1b" not in Path("a.txt").read_bytes()
