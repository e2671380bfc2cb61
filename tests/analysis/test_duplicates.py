"""`duplicates`. The sample's README lists what is planted."""

from pathlib import Path

import pytest

from command import HOME, error, rows, run, write
from effop_cli.analysis.duplicates.tag_names import name_matches
from reference import large_corpus


def test_the_planted_duplicate_comes_first_and_the_merely_related_do_not():
    first, *rest = rows("duplicates", HOME)
    assert (first["tag"], first["other"]) == ("bicycle", "bike")
    assert (first["tag_docs"], first["other_docs"], first["shared_docs"]) == (5, 10, 0)
    assert first["score"] > 0.5 > rest[0]["score"]


def test_a_typo_used_once_is_found_and_a_lookalike_is_not():
    sheet = (HOME / "tags.csv").read_text(encoding="utf-8")
    sheet = sheet.replace("sourdough", "austrian").replace("telescope", "australian")
    sheet += "what-to-do-with-autumn-leaves.txt,compots\n"
    found = rows("duplicates", HOME, "--tags", write("typed.csv", sheet), "--top", 0)
    likely = {(row["tag"], row["other"]) for row in found if row["score"] > 0.3}
    assert likely == {("bicycle", "bike"), ("compots", "compost")}


def test_tags_on_the_same_documents_are_duplicates():
    corpus = large_corpus()
    corpus.members[11] = corpus.members[0]
    first = rows("duplicates", corpus.save())[0]
    assert {first["tag"], first["other"]} == {"t000", "t011"}
    assert "same documents" in first["reasons"][-1]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("machine-learning", "MachineLearning", "separators"),
        ("crème", "creme", "accents"),
        ("berry", "berries", "plural"),
        ("knife", "knives", "plural"),
        ("salt and pepper", "pepper-salt", "order"),
        ("peel", "peeling", "forms"),
        ("ml", "machine learning", "initials"),
        ("receipe", "recipe", "slip"),
        ("java", "javascript", None),
        ("c", "c++", None),
        ("python2", "python3", None),
        ("v1.11", "v11.1", None),
        ("cat", "car", None),
    ],
)
def test_names(one, other, reason):
    found = name_matches([one, other])
    assert reason in found[0, 1].reason if reason else not found


def test_a_draft_of_aliases_merges_only_what_is_approved():
    run("duplicates", HOME, "--write-aliases", "aliases.csv")
    draft = Path("aliases.csv").read_text(encoding="utf-8")
    assert len(rows("tags", HOME, "--list", "--alias", "aliases.csv")) == 18
    write("aliases.csv", draft.replace("# bicycle,bike", "bicycle,bike"))
    merged = rows("tags", HOME, "--list", "--alias", "aliases.csv")
    assert {"tag": "bike", "docs": 15, "spellings": ["bike", "bicycle"]} in merged
    assert "Will not replace" in error("duplicates", HOME, "--write-aliases", "aliases.csv")


def test_refused_pairs_stay_out():
    found = rows("duplicates", HOME, "--keep-apart", write("apart.csv", "Bike,bicycle\n"))
    assert {"bike", "bicycle"} not in [{row["tag"], row["other"]} for row in found]
