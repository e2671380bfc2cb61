"""`audit`. The sample's README lists what is planted."""

import pytest

from command import HOME, rows, write_records
from reference import three_topics

WRONGLY_TAGGED = "replacing-a-worn-chain-and-cassette.txt"


def test_the_audit_finds_the_planted_wrong_tag():
    found = rows("audit", HOME, "--top", 3)
    assert [row["verdict"] for row in found] == ["missing"] * 3 + ["wrong"] * 3
    assert (WRONGLY_TAGGED, "tea") in [(row["doc"], row["tag"]) for row in found[3:]]


@pytest.mark.parametrize("path", ["dense", "iterative"])
def test_a_swapped_tag_is_both_wrong_and_missing(request, path):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    records = three_topics(20)
    records[7] = (records[7][0], "sky")
    found = rows("audit", write_records(records), "--top", 1)
    assert [(row["doc"], row["tag"]) for row in found] == [("d7", "sea"), ("d7", "sky")]
