"""Folders, record files, front matter and markup."""

import gzip
from pathlib import Path

import pytest

from command import (
    NOTES,
    answer,
    column,
    error,
    run,
    snapshot,
    tags_by_doc,
    terms_of,
    write,
    write_records,
)

LINES = (
    '{"id": "a", "text": "fig pear", "tags": ["x", "y"]}\n'
    '{"id": "b", "text": "plum", "tags": ["y"]}\n'
)
TABLE = "id,text,tags\na,fig pear,x;y\nb,plum,y\n"


def ids(*arguments):
    return column("doc", "lsa", *arguments, "--min-df", 1, "--show", "doc-vectors")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.jsonl", LINES),
        ("r.JSONL", "\ufeff" + LINES.replace("\n", "\r\n\r\n")),
        ("r.jsonl", LINES.replace("\n", "\r")),
        ("r.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
        (
            "r.jsonl",
            '{"ID":"a","Title":"fig","TEXT":"pear","Tags":"x,y"}\n{"id":"b","text":["plum"],"tags":"y"}',
        ),
        ("r.csv", TABLE),
        ("r.CSV.GZ", gzip.compress(TABLE.encode(), mtime=0)),
        ("r.tsv", TABLE.replace(",", "\t")),
        ("r.csv", "Export\n\nTags;Extra;Text;ID\nx|y;1;fig, pear;a\n;;;\ny;2;plum;b\n"),
        ("r.csv", '\ufeffid,text,tags\r\na,"fig\r\npear","x,y"\r\nb,plum,y'),
        pytest.param("r.csv", TABLE.replace("fig", "fig " * 50_000), id="long"),
    ],
)
def test_every_form_of_records_gives_the_same_corpus(name, content):
    path = write(name, content)
    assert tags_by_doc(path) == {"a": {"x", "y"}, "b": {"y"}}
    assert terms_of(path) == {"fig", "pear", "plum"}


def test_standard_input():
    assert answer("tags", "-", "--list", stdin=LINES)["summary"]["documents"] == 2


def test_fields_can_be_renamed():
    path = write_records([{"key": 7, "q": "fig", "a": "pear", "topic": "x", "area": ["y"]}])
    options = [path, "--id-field", "key", "--text-field", "q", "--text-field", "a"]
    assert terms_of(*options) == {"fig", "pear"}
    assert tags_by_doc(*options, "--tag-field", "topic", "--tag-field", "area") == {"7": {"x", "y"}}
    assert "'key', 'q', 'a', 'topic', 'area'" in error("lsa", path)
    assert "'topics'" in error("lsa", *options, "--tag-field", "topics")


def test_records_without_ids_are_numbered_across_shards(monkeypatch):
    monkeypatch.setattr("effop_cli.corpus.planning.SHARD_SIZE", 20)
    assert ids(write("r.jsonl", '{"text": "fig"}\n\n' * 4), "--jobs", 1) == ["1", "2", "3", "4"]


def test_duplicate_ids_name_both_places():
    message = error("lsa", write("r.jsonl", LINES + LINES))
    assert "r.jsonl:3" in message
    assert "r.jsonl:1" in message
    assert len(ids("r.jsonl", "--id-field", "none")) == 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.jsonl", '\n{"text": "fig"\n', "bad.jsonl:2 is not valid JSON"),
        ("bad.jsonl", '[{"text": "fig"}]\n', "JSON array"),
        ("bad.jsonl", '{"text": {"en": "fig"}}\n', "must be text"),
        ("bad.jsonl.gz", gzip.compress(b'{"text": "fig"}\n', mtime=0)[:15], "cut off"),
        ("bad.txt", bytes(range(8)) * 50, "binary"),
        ("bad.txt", "fig\ncafé".encode("latin-1"), "bad.txt:2 is not utf-8"),
        ("bad.md", "---\ntags: [a, b\n---\nfig", "bad.md:2: the front matter is not valid YAML"),
        ("bad.md", "---\ntags: [a]\nfig", "never ends"),
        ("bad.md", "+++\ntags = [a]\n+++\nfig", "not valid TOML"),
        ("bad.md", "---\ntags: {a: b}\n---\nfig", "list of strings"),
    ],
)
def test_an_unreadable_file_stops_the_run_or_is_skipped(name, content, cause):
    write("corpus/good.txt", "fig")
    write(f"corpus/{name}", content)
    assert cause in error("lsa")
    found = answer("lsa", "--skip-bad", "--min-df", 1)
    assert (found["summary"]["documents"], found["summary"]["skipped"]) == (1, 1)
    assert name in found["said"]


def test_another_encoding():
    write("corpus/a.txt", "café".encode("cp1252"))
    assert terms_of("--encoding", "cp1252") == {"café"}


def test_what_a_folder_holds():
    for name in ("b.TXT", "a/c.rst", "d.htm", ".git/e.txt", "drafts/f.md", "g.png", "h.pdf"):
        write(f"corpus/{name}", "fig")
    write("corpus/more.jsonl", LINES)
    Path("corpus/a/loop").symlink_to("..")
    assert ids("--exclude", "drafts") == ["a/c.rst", "b.TXT", "d.htm", "a", "b"]
    assert "Passed over 2 files" in answer("lsa")["said"]


def test_two_folders_with_the_same_file_names():
    for folder in ("one", "two"):
        write(f"{folder}/a.txt", "fig")
        write(f"{folder}/tags.csv", f"a.txt,{folder}\n")
    assert tags_by_doc("one", "two") == {"one/a.txt": {"one"}, "two/a.txt": {"two"}}


def test_the_default_corpus(monkeypatch):
    assert "EFFOP_CORPUS" in error("lsa", code=2)
    write("here.txt", "fig")
    write("tags.csv", "here.txt,x\ninside.txt,x\nnamed.txt,x\n")
    assert ids() == ["here.txt"]
    write("corpus/inside.txt", "fig")
    assert ids() == ["inside.txt"]
    monkeypatch.setenv("EFFOP_CORPUS", str(write("other/named.txt", "fig").parent))
    assert ids() == ["named.txt"]


def test_own_output_inside_the_corpus_is_not_read():
    for name, content in snapshot(NOTES).items():
        write(f"corpus/{name}", content)
    before = run("tags").stdout
    for name in ("report", "fit", "export"):
        run(name, "-o", f"corpus/{name}")
    run("tags", "-o", "corpus/tags.csv")
    assert run("tags").stdout == before
    assert snapshot(NOTES).items() <= snapshot("corpus").items()


@pytest.mark.parametrize(
    ("head", "tags"),
    [
        ("---\ntags: [no, 3.10, 010]\n---", {"no", "3.10", "010"}),
        ("---\nTags:\n  - a b\n  - 'c, d'\n---", {"a b", "c, d"}),
        ("---\ntags: a b, c\n---", {"a b", "c"}),
        ("---\ntags: a b\n---", {"a", "b"}),
        ('---\ntags: "#a #b"\n---', {"a", "b"}),
        ("---\ndate: 2020-01-01\t\ntags: [a,\tb]\n---", {"a", "b"}),
        ("\ufeff---\r\ntags: [a]\r\n---\r", {"a"}),
        ('+++\ntags = ["a", 3.10]\n+++', {"a", "3.10"}),
        ('+++\n[taxonomies]\ntags = ["a"]\n+++', {"a"}),
        ("---\ntags: #a #b/c\n---", {"a", "b/c"}),
        ("---\ntags: [#a, #b]\n---", {"a", "b"}),
        ("---\ntags:\n  - #a\n  - b # why\n---", {"a", "b"}),
        ("---\ntag: a b\n---", {"a b"}),
        ("---\ntags: #fill these in\n---", set()),
        ("---\ntags:\n---", set()),
        ("---\n---", set()),
    ],
)
def test_front_matter(head, tags):
    write("corpus/page.md", f"{head}\nfig\n")
    write("corpus/other.md", "---\ntags: [z]\n---\n")
    assert tags_by_doc().get("page.md", set()) == tags
    assert terms_of() == {"fig"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\ntitle: Fig\nauthor: nobody\n---\npear"),
        ("a.md", "---\nFig\n---\npear"),
        ("a.md", "---\n\nFig: pear"),
        ("a.md", "[fig](http://x.org/link) {{< short code >}} {% raw %} <img src='y'>pear"),
        ("a.md", "fig <!-- hidden --> `pear`\n\n[1]: http://x.org/link"),
        (
            "a.html",
            "<title>fig</title><style>p{color:red}</style><p class='z'>p<b>e</b>ar&nbsp;</p>",
        ),
        ("a.md", "a<a fig\n\n> pear"),
        ("a.md", "The <script> fig <!-- pear <script>x</script>"),
        ("a.md", "~~~\n<fig>\n~~~\npear"),
        ("a.md", 'fig ![[my image.png]] pear\n{: .notice}\n[id]: /path "Title"'),
        ("a.html", "fig<script>let x = 1 < 2</script>pear"),
        ("a.rst", ".. note:: fig\n\n:emphasis:`pear`"),
    ],
)
def test_markup_is_not_words(name, content):
    assert terms_of(write(f"corpus/{name}", content).parent) == {"fig", "pear"}


def test_html_in_records_gets_a_warning():
    path = write_records([("<div>fig</div>",)] * 2)
    assert "--markup html" in answer("lsa", path)["said"]
    assert terms_of(path, "--markup", "html") == {"fig"}


def test_the_sample_notes():
    summary = answer("tags", NOTES)["summary"]
    assert (summary["documents"], summary["tags"], summary["untagged"]) == (14, 8, 0)


def test_a_record_is_not_taken_for_the_header():
    path = write("r.csv", "id,format,body\n1,text,fig\n2,html,pear\n")
    assert "its fields are 'id', 'format', 'body'" in error("lsa", path)


@pytest.mark.parametrize("second", ['pear 24"', "pear"])
def test_quotes_in_unquoted_tsv_do_not_join_rows(second):
    path = write("r.tsv", f'id\ttext\ttags\n1\t"fig\tx\n2\t{second}\ty\n')
    assert tags_by_doc(path) == {"1": {"x"}, "2": {"y"}}
    path = write("r.tsv", 'id\ttext\ttags\n1\t"fig\npear"\tx\n')
    assert tags_by_doc(path) == {"1": {"x"}}


def test_exclude_takes_a_path_as_the_shell_completes_it():
    write("corpus/a.txt", "fig")
    write("corpus/public/a.html", "fig")
    assert ids("corpus/", "--exclude", "corpus/public/") == ["a.txt"]
