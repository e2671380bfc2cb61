"""The short cuts in reading give what the long way round would."""

import json

import pytest

from command import write
from effop_cli.errors import InputError
from effop_cli.features.previews import Snippets, Titles, openings, title_and_snippet
from effop_cli.features.strings import Strings
from effop_cli.kernels.chunks import numbered_words
from reading import read

PLAIN = '{"id": "p", "text": "pear: ripe", "tags": ["a:b"]}\n'


@pytest.mark.parametrize(
    ("members", "tags"),
    [
        ('"tags": ["tea"], "tags" : ["jam"]', {"tea", "jam"}),
        ('"tags": ["tea"], "t\\u0061gs": []', {"tea"}),
        ('"tags": [4.20, -0, 1e3]', {"4.20", "-0", "1e3"}),
        ('"tags": [{"name": "tea"}], "a:b": {"c": 1, "c": 2}', {"tea"}),
        ('"tags": ["tea"], "score": NaN', {"tea"}),
        ('"tags": ["tea"], "note": "a\ttab and half of \\ud83d"', {"tea"}),
    ],
)
def test_json_that_a_strict_parser_would_change_or_refuse(members, tags):
    path = write("r.jsonl", f'{PLAIN}{{"id": 1.50, "text": "fig", {members}}}\n')
    assert read(path).tags == {"p": {"a:b"}, "1.50": tags}


@pytest.mark.parametrize(
    "line", [b'{"text": "fig", "unread": "\xff"}', b'{"text": "fig"} {"text": "fig"}']
)
def test_a_fault_is_named_by_its_line_in_any_range_of_the_file(monkeypatch, line):
    monkeypatch.setattr("effop_cli.corpus.planning.SHARD_SIZE", 600)
    sound = "".join(json.dumps({"text": "pear"}) + "\n\n" for _ in range(40)).encode()
    with pytest.raises(InputError, match=r"r\.jsonl:81 "):
        read(write("r.jsonl", sound + line + b"\n"))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("# Jam\n\nBoil  the\nfigs.", ("Jam", "Boil the figs.")),
        ("x" * 101 + "\n" + "y" * 140, ("x" * 100 + "…", "y" * 140)),
        ("figs " * 30 + "\n" + "pear " * 30, ("figs " * 19 + "figs…", "pear " * 27 + "pear…")),
        ("a\n" + "茶\n" * 80, ("a", "茶 " * 70 + "…")),
    ],
)
def test_previews_are_shortened_as_they_are_shown_and_only_once(text, shown):
    assert title_and_snippet("", text) == shown
    for kind, raw, short in zip((Titles, Snippets), openings("", text), shown, strict=True):
        kept = Strings.of([raw, short])
        assert list(kind(kept.data, kept.bounds)) == [short, short]
        assert kind(kept.data, kept.bounds)[0] == short


def test_words_are_numbered_just_as_they_are():
    words = numbered_words("node. C-a\n\nnode é node.\n".encode())
    assert words.distinct.decode().split() == ["node.", "C-a", "node", "é"]
    assert (words.numbers.tolist(), words.ends.tolist()) == ([0, 1, 2, 3, 0], [2, 2, 5])
