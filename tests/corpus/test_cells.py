"""Cells of tags as exports write them."""

import pytest

import effop_cli
from command import write
from reading import read


def tags_in(*cells, **options):
    return list(read([{"text": "", "tags": cell} for cell in cells], **options).tags.values())


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("tea, salt &amp; pepper", {"tea", "salt & pepper"}),
        ("tea, Ann&#8217;s, caf&eacute;", {"tea", "Ann’s", "café"}),
        ("tea, salt &amp;amp; pepper", {"tea", "salt & pepper"}),
        ("[[rye bread]] [[x]], tea", {"rye bread", "x", "tea"}),
        ("{'name': 'tea', 'at': datetime.date(2020, 1, 2)}, {'name': 'x'}", {"tea", "x"}),
        ("array(['tea', 'x'], dtype=object)", {"tea", "x"}),
        ("R&D;tea", {"R&D", "tea"}),
        (r"pots\, pans, tea", {"pots, pans", "tea"}),
        (r"a\;b, c\|d", {"a;b", "c|d"}),
        ('"pots, pans", tea', {"pots, pans", "tea"}),
        ("[[pots, pans|kit]], tea", {"pots, pans", "tea"}),
        ("[[tea]]", {"tea"}),
        ("[[tea]] [[rye bread]]", {"tea", "rye bread"}),
        ('[{"id": 1, "name": "tea", "about": "a; b"}, {"name": "x"}]', {"tea", "x"}),
        ("[{'tag': \"Ann's\", 'type': None}\n {'tag': 'x', 'on': True}]", {"Ann's", "x"}),
        ('{"nodes": [{"name": "tea"}]}', {"tea"}),
        ("['tea', None, nan]", {"tea"}),
        ('{tea,NULL,"null"}', {"tea", "null"}),
        ('c("tea", "rye (dark)")', {"tea", "rye (dark)"}),
        ("[rye (dark), lang:c]", {"rye (dark)", "lang:c"}),
        ("[WIP] tea", {"[WIP] tea"}),
        ("tea;#N/A", {"tea"}),
        ("'@coffee; '-18; 'tis", {"@coffee", "-18", "'tis"}),
        ("\u200etea\u200f; cof\u00adfee", {"tea", "coffee"}),
        *[(missing, set()) for missing in ("NULL", "#N/A", r"\N", "#REF!", "[]")],
        (["salt &amp; pepper", "[[tea]]", "NULL", None], {"salt & pepper", "tea", "NULL"}),
        ([{"name": "tea"}, [{"tag": "x"}]], {"tea", "x"}),
    ],
)
def test_a_cell(cell, tags):
    assert tags_in(cell) == [tags]


def test_an_entity_does_not_choose_the_separator_of_its_file():
    assert tags_in("a, b", "c &amp; d") == [{"a", "b"}, {"c & d"}]


def test_a_word_for_nothing_is_a_tag_where_it_stands_beside_another():
    assert tags_in("null;java", "null", "nan") == [{"null", "java"}, {"null"}, set()]


def test_objects_without_names_are_not_taken_in_silence():
    assert "Cannot find the names" in read([{"text": "", "tags": '[{"id": 1, "x": 2}]'}]).said
    with pytest.raises(effop_cli.InputError, match="must be text"):
        tags_in([{"id": 1}])


def test_a_tag_file_gets_the_same_care():
    sheet = write("t.csv", "doc,tag\n'-a,'@tea\n'-a,NULL\nb,@te\u200da\nb,x &amp; y\n")
    rows = effop_cli.list_tags(effop_cli.load({"-a": "", "b": ""}, tags=sheet))
    assert {row["tag"]: row["docs"] for row in rows} == {"@tea": 2, "x & y": 1}


@pytest.mark.parametrize("shard_size", [1, 10_000])
def test_rows_that_repeat_an_id_without_text_belong_to_its_document(monkeypatch, shard_size):
    monkeypatch.setattr("effop_cli.corpus.planning.SHARD_SIZE", shard_size)
    table = "id,title,text,tags\nb,,,w\na,,fig,x\na,small,,\nb,,pear,y\na,, ,z\nc,,,\n"
    found = read(write("r.csv", table))
    assert found[:2] == ({"a": {"x", "z"}, "b": {"w", "y"}, "c": set()}, {"fig", "pear"})
    model = effop_cli.load("r.csv", min_df=1, jobs=1)
    assert next(iter(effop_cli.similar(model, text="pear")))["match"] == "b"
