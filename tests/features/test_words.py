"""Terms, in many languages."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from command import DATA, rows, run, terms_of, write, write_records
from effop_cli.features.term_counts import count_texts
from effop_cli.features.tokens import Tokenizer

PAIRS = json.loads((DATA / "languages" / "pairs.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("C++, C# (R) and .NET; Node.js.", "c++ c# r .net node.js"),
        ("The system's interest in fire", "system interest fire"),
        ("well-known snake_case 42 3.14 x86 load().save", "well known snake_case x86 load save"),
        ("Cafe\u0301 CAFÉ l’école ﬁn soft\u00adware", "café école fin software"),
        ("Straße Größe", "straße größe"),
        ("ЧАЙ, кофе\u00a0мёд", "чай кофе мёд"),
        ("हिन्दी में किताब।", "हिन्दी में किताब"),
        ("الشـــاي، قهوة", "الشاي قهوة"),
        ("我喝咖啡。茶", "我喝 喝咖 咖啡 茶"),
        ("コーヒーをiPhoneで", "コー ーヒ ヒー ーを iphone で"),
        ("\x1b[31mred\x1b[0m " + "f" * 65, "red"),
    ],
)
def test_terms(text, terms):
    assert terms_of(write_records([(text,)])) == set(terms.split())


@given(st.lists(st.lists(st.sampled_from(["Fig", "pear;plum", "(fig).", "the", "7"]))))
def test_counts_are_those_of_the_words(documents):
    meanings = {
        "Fig": ["fig"],
        "pear;plum": ["pear", "plum"],
        "(fig).": ["fig"],
        "the": [],
        "7": [],
    }
    counts = count_texts(map(" ".join, documents), Tokenizer(frozenset({"the"}), None))
    for words, start, end in zip(documents, counts.row_ends, counts.row_ends[1:], strict=False):
        cells = zip(counts.columns[start:end], counts.cells[start:end], strict=True)
        expected = Counter(term for word in words for term in meanings[word])
        assert {counts.terms[term]: count for term, count in cells} == expected


def test_text_options():
    path = write_records([("the cats running",), ("cats dog",), ("cats dog",)])
    assert terms_of(path, "--stem", "english") == {"cat", "run", "dog"}
    assert terms_of(path, "--stop-words", "none", "--max-df", 0.5) == {"the", "running"}
    assert terms_of(path, "--max-terms", 2) == {"cats", "dog"}
    stop_list = write("stop.txt", "# dog stays\nCats, running\n")
    assert terms_of(path, "--stop-words", stop_list) == {"the", "dog"}


@pytest.mark.parametrize("language", PAIRS)
def test_related_tags_are_nearest_in_every_language(language):
    found = rows("tags", DATA / "languages" / f"{language}.jsonl", "--top", 1)
    nearest = {frozenset((row["tag"], row["related"])) for row in found}
    assert nearest == set(map(frozenset, PAIRS[language]))


@pytest.mark.parametrize("language", PAIRS)
def test_tables_stay_aligned(language):
    table = run("tags", DATA / "languages" / f"{language}.jsonl", "--list", "--format", "table")
    lines = table.stdout.splitlines()[3:]
    assert len(lines) == 6
    assert len({cell_len(line[: line.index("3")]) for line in lines}) == 1
