"""The decisions file: what it means, what it refuses, and how it is changed."""

import csv
import io
from pathlib import Path

import pytest

import effop_cli
from command import DATA, HOME, answer, column, error, rows, run, tags_by_doc, write, write_records
from effop_cli.decisions.file import read_decisions, save_rows

FIXTURE = DATA / "decisions-1.csv"
HEADER = "decision,action,tag,other,doc\n"


def decided(*rows):
    return write("decisions.csv", HEADER + "\n".join(rows))


def small_corpus():
    return write_records([("fig", "a", "b"), ("fig", "b"), ("fig", "c*"), ("fig", "cd")])


def after_the_fixture():
    """The sample's tags, changed by hand as the fixture says."""
    renamed = {"bicycle": "Cycling", "bike": "Cycling"}
    tags = {
        doc: {renamed.get(tag, tag) for tag in tags} - {"repair"}
        for doc, tags in tags_by_doc(HOME).items()
    }
    tags["cold-brew-by-the-jug.txt"] = {"@home"}
    return {doc: each for doc, each in tags.items() if each}


def as_a_spreadsheet_saves_it(delimiter):
    stream = io.StringIO()
    rows = [[row[0].title(), *row[1:]] for row in csv.reader(FIXTURE.read_text().splitlines())]
    padded = [row + [""] * (8 - len(row)) for row in [*rows, []]]
    csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(padded)
    return write("saved.csv", "\ufeff" + stream.getvalue())


def test_format_1_means_what_it_meant():
    assert tags_by_doc(HOME, "--decisions", FIXTURE) == after_the_fixture()
    decisions = effop_cli.load(HOME, decisions=FIXTURE).tags.decisions
    assert decisions.parents == {"espresso": "coffee"}
    answered = [("merge", "Tea", "coffee"), ("drop", "pizza"), ("parent", "pizza", "sourdough")]
    answered += [("new", "water"), ("new", "starter")]
    assert all(decisions.is_answered(*proposal) for proposal in answered)
    assert not decisions.is_answered("merge", "bread", "pizza")
    assert not decisions.is_answered("parent", "sourdough", "pizza")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheet_changes_nothing(delimiter):
    saved = read_decisions(str(as_a_spreadsheet_saves_it(delimiter)))
    assert [row[:5] for row in saved] == [row[:5] for row in read_decisions(str(FIXTURE))]


def test_a_saved_model_keeps_its_decisions_until_it_is_given_others():
    run(
        "fit", small_corpus(), "-o", "model", "--decisions", decided("yes,merge,a,z", "y,add,q,,d1")
    )
    Path("decisions.csv").unlink()
    assert tags_by_doc("model") == {"d0": {"z", "b"}, "d1": {"b", "q"}, "d2": {"c*"}, "d3": {"cd"}}
    assert tags_by_doc("model", "--decisions", decided("yes,drop,b"))["d0"] == {"a"}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["yes,drop,c*"], {"d0": {"a", "b"}, "d1": {"b"}, "d3": {"cd"}}),
        (
            ["yes,merge,a,b", "yes,remove,a,,d0", "yes,drop,c*", "yes,drop,cd"],
            {"d0": {"b"}, "d1": {"b"}},
        ),
        (
            [
                "yes,merge,cd,x",
                "yes,merge,x,b",
                "yes,merge,a,b",
                "yes,remove,x,,d3",
                "y,remove,b,,d0",
            ],
            {"d1": {"b"}, "d2": {"c*"}},
        ),
        (["yes,merge,a,b", "yes,drop,b"], {"d2": {"c*"}, "d3": {"cd"}}),
        (
            ["yes,merge,a,b", "yes,remove,a,,d1", "yes,remove,a,,d0", "yes,add,b,,d0"],
            {"d0": {"b"}, "d1": {"b"}, "d2": {"c*"}, "d3": {"cd"}},
        ),
        (
            ["yes,merge,gone,a", "yes,drop,left", "no,merge,a,b", "yes,merge,b,a", "done,drop,cd"],
            {"d0": {"a"}, "d1": {"a"}, "d2": {"c*"}},
        ),
    ],
)
def test_the_tags_that_commands_see(rows, expected):
    assert tags_by_doc(small_corpus(), "--decisions", decided(*rows)) == expected


def test_an_accepted_new_tag_is_seen_on_the_documents_that_discover_shows():
    first = rows("discover", HOME, "--show", "docs", "--top", 1)
    name, (refused, *docs) = first[0]["tag"], [row["doc"] for row in first]
    file = decided(f"yes,new,{name},better", f"no,add,{name},,{refused}")
    run("fit", HOME, "--decisions", file, "-o", "model")
    assert docs
    assert set(column("doc", "tags", "model", "--list", "--tag", "better")) == set(docs)
    assert "better" not in column("tag", "tags", "model", "--list", "--decisions", decided())


def test_chains_run_through_an_alias_file_too():
    older = ["--alias", write("aliases.csv", "a,b\n"), "--exclude-tag", "c*"]
    found = tags_by_doc(small_corpus(), "--decisions", decided("yes,merge,b,z"), *older)
    assert found == {"d0": {"z"}, "d1": {"z"}}


@pytest.mark.parametrize(
    ("rows", "cause", "lines"),
    [
        (["yes,merge,x,a", "yes,merge,a,b", "yes,merge,B,a"], "cycle through 'a', 'B',", [3, 4]),
        (["yes,parent,a,b", "yes,parent,b,a"], "cycle", [2, 3]),
        (["yes,merge,a,b", "", "yes,merge,a,cd"], "contradict", [2, 4]),
        (["yes,merge,a,b", "yes,drop,a"], "contradict", [2, 3]),
        (["yes,merge,a,b", "no,merge,A,b"], "contradict", [2, 3]),
        (["yes,add,a,,d1", "yes,remove,a,,d1"], "contradict", [2, 3]),
        (["yes,parent,a,b", "yes,parent,a,cd"], "contradict", [2, 3]),
        (["maybe,drop,a"], "not yes, no, done or empty", [2]),
        (["yes,delete,a"], "not one of merge", [2]),
        (["yes,merge,a"], "needs a cell under 'other'", [2]),
        (["yes,drop,a,,d0"], "takes nothing under 'doc'", [2]),
    ],
)
def test_an_error_gives_the_lines(rows, cause, lines):
    said = error("tags", small_corpus(), "--list", "--decisions", decided(*rows))
    assert cause in said
    assert [n for n in range(1, 6) if f"decisions.csv:{n}" in said] == lines


def test_a_refused_pair_that_merges_join_gets_a_warning():
    file = decided("no,merge,a,b", "yes,merge,a,z", "yes,merge,b,z")
    found = answer("tags", small_corpus(), "--list", "--decisions", file)
    assert "decisions.csv:2 keeps 'a' and 'b' apart" in found["said"]
    assert found["rows"][0]["tag"] == "z"


@pytest.mark.parametrize(
    ("refusal", "approval", "is_overruled"),
    [
        ("no,drop,a", "yes,drop,b", True),
        ("no,add,a,,3", "yes,add,b,,3", True),
        ("no,add,b,,3", "yes,add,a,,3", True),
        ("no,add,a,,3", "yes,add,b,,4", False),
        ("no,remove,a,,1", "yes,remove,b,,1", True),
        ("no,remove,b,,1", "yes,remove,a,,1", False),
    ],
)
def test_a_no_that_a_merge_overrules_gets_a_warning(refusal, approval, is_overruled):
    file = decided(refusal, approval, "yes,merge,a,b")
    said = answer("tags", small_corpus(), "--list", "--decisions", file)["said"]
    assert ("decisions.csv:2 refuses to" in said) == is_overruled


def test_apply_names_the_rows_that_find_no_tag():
    file = decided("yes,merge,a,z", "yes,merge,z,b", "yes,drop,dc", "yes,merge,aa,b", "no,drop,q")
    said = answer("apply", small_corpus(), "--decisions", file)["said"]
    assert "No document has 'aa', 'dc' to merge or drop" in said


def test_parents_follow_merges_and_never_form_a_circle():
    file = decided("yes,parent,a,b", "yes,parent,b,cd", "yes,merge,cd,a", "yes,parent,cd,x")
    with pytest.warns(UserWarning, match="decisions.csv:[35] is passed over"):
        assert effop_cli.load(small_corpus(), decisions=file).tags.decisions.parents == {"a": "b"}


def test_no_result_is_written_over_answers():
    run("tags", small_corpus(), "--list", "-o", decided(",drop,a"))
    assert "over the decisions" in error(
        "tags", small_corpus(), "--list", "-o", decided("no,drop,a")
    )


def test_row_numbers_get_a_warning_and_ids_do_not():
    options = ["--list", "--decisions", decided("yes,add,x,,2")]
    assert "row numbers" in answer("tags", write("a.csv", "text\nfig\nfig\n"), *options)["said"]
    with_ids = write("a.csv", "id,text\n1,fig\n2,fig\n")
    assert "row numbers" not in answer("tags", with_ids, *options)["said"]


def test_saving_changes_only_what_it_must():
    before = '\ufeffMine\r\nTag;Action;Decision;note\r\n# why\r\n"a";drop;;"x\r\ny"\r\nb; drop; no'
    path = str(write("decisions.csv", before))
    rows = [
        {"decision": "yes", "action": "drop", "tag": "A"},
        {"decision": "yes", "action": "merge", "tag": "=c", "other": "d;e"},
    ]
    assert save_rows(path, rows, overrule=True) == 1
    assert Path(path).read_bytes().decode() == (
        "\ufeffMine\r\nTag;Action;Decision;note;other;doc\r\n# why\r\n"
        'a;drop;yes;"x\r\ny"\r\nb; drop; no\r\n\'=c;merge;yes;;"d;e";\r\n'
    )
    assert read_decisions(path)[-1][:4] == ("yes", "merge", "=c", "d;e")


def test_appending_keeps_answers_and_a_contradiction_is_not_saved():
    merge = {"action": "merge", "tag": "a", "other": "b"}
    save_rows("decisions.csv", [merge | {"decision": "yes"}], overrule=True)
    assert save_rows("decisions.csv", [merge | {"decision": ""}], overrule=False) == 0
    with pytest.raises(effop_cli.InputError, match="contradict"):
        save_rows("decisions.csv", [merge | {"decision": "yes", "other": "c"}], overrule=True)
    assert Path("decisions.csv").read_text() == HEADER + "yes,merge,a,b,\n"
