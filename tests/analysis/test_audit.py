"""`audit`. The sample's README lists what is planted."""

from command import HOME, rows, run, write_records
from reference import three_topics

WRONGLY_TAGGED = "replacing-a-worn-chain-and-cassette.txt"


def test_the_audit_finds_the_planted_wrong_tag():
    found = rows("audit", HOME, "--top", 3)
    assert [row["verdict"] for row in found] == ["missing"] * 3 + ["wrong"] * 3
    assert (WRONGLY_TAGGED, "tea") in [(row["doc"], row["tag"]) for row in found[3:]]


def test_a_swapped_tag_is_both_wrong_and_missing():
    records = three_topics(20)
    records[7] = (records[7][0], "sky")
    found = rows("audit", write_records(records), "--top", 1)
    assert [(row["doc"], row["tag"]) for row in found] == [("d7", "sea"), ("d7", "sky")]


def test_findings_are_the_same_for_every_copy_of_a_document():
    records = three_topics(20)
    records[7] = (records[7][0], "sky")
    found = rows("audit", write_records([*records, records[7], records[7]]), "--top", 3)
    assert {(row["doc"], row["tag"]) for row in found} == {
        (doc, tag) for doc in ("d7", "d60", "d61") for tag in ("sea", "sky")
    }


def test_the_table_shows_the_title_and_the_present_tags():
    records = three_topics(20)
    records[7] = (f"Waves\n{records[7][0]}", "sky")
    table = run("audit", write_records(records), "--top", 1, "--format", "table").stdout
    assert ["d7", "Waves", "sky", "sea", "missing"] in [
        line.split()[:5] for line in table.splitlines()
    ]
