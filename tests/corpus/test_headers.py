"""Headers as site generators and note tools write them, and hashtags."""

import pytest

from command import write
from effop_cli import InputError
from effop_cli.corpus.formats import format_of
from effop_cli.corpus.tags.languages import LANGUAGES
from effop_cli.corpus.tags.metadata import field_cell, tag_fields
from effop_cli.settings.reading import TagSettings
from reading import read

HEADERS = [
    ("a.md", "---\n  author: é\n  tags: [tea, rye bread]\n---"),
    ("a.md", '---\n"tags": ["tea", \'rye bread\']\n---'),
    ("a.md", "---\n{date: 1, tags: [tea, rye bread]}\n---"),
    ("a.md", "---\n# a comment\nAuthor: 🍵\ntags:\n- tea # why\n- null\n-\n- ~\n- rye bread\n---"),
    ("a.md", "---\ntags: [[tea], [[rye bread]]]\n---"),
    ("a.md", "---\ntags:\n  - [[tea]]\n  - '[[rye bread|loaves]]'\n---"),
    ("a.md", "---\ntags: [[tea]], [[rye bread]]\n---"),
    ("a.md", "---\ntags: [#tea, rye bread]\n---"),
    ("a.md", "---\ntags:\n  - name: tea\n  - {id: 2, name: rye bread}\n---"),
    ("a.md", "---\ntaxonomies:\n  tags: [tea, rye bread]\n---"),
    ("a.md", "---\nx: &x [tea, rye bread]\n<<: {tags: *x}\n---"),
    ("a.md", "---\ntags: |\n  tea\n  rye bread\n---"),
    ("a.md", "---\nSummary: One: two\nTags: tea, rye bread\n---"),
    ("a.md", "---\ndate: {{date}} @noon\ntags:\n  - tea\n  - rye bread\n---"),
    ("a.md", "date: 1\ntags:\n- tea\n- rye bread\n---"),
    ("a.md", "date: 1\ntags:\n- tea\n- rye bread\n"),
    ("a.md", "date: 1\n# why\n\ntags: [tea, rye bread]\n---"),
    ("a.md", "%YAML 1.2\n--- # why\ntags:\n\t- tea\n\t- rye bread\n---"),
    ("a.md", "---\n# why\nsummary: [Draft] one: two\ntags: #tea, rye bread\n---"),
    ("a.md", "---\ntags: tea，rye bread\n---"),
    ("a.rst", ":date: 1\n\n:tags: tea, rye bread\n"),
    ("a.md", "Date: 1\nSummary: One: two\n    three\nTags: tea, rye bread\n"),
    ("a.md", "Date: 1\nTags: tea\n    rye bread\n"),
    ("a.md", "<!--\n.. date: 1\n.. tags: tea, rye bread\n-->"),
    ("a.md", "tags:: #tea, #[[rye bread]]"),
    ("a.md", "- alias:: x\n  tags:: tea, [[rye bread]]"),
    ("a.md", '{\n "date": "}",\n "tags": ["tea", "rye\\u0020bread"]\n}'),
    ("a.md", '---json\n{"tags": ["tea", "rye bread"]}\n---'),
    ("a.md", ';;;\n"date": 1,\n"tags": ["tea", "rye bread"]\n;;;'),
    ("a.md", '"tags": ["tea", "rye bread"]\n;;;'),
    ("a.md", "+++\nd = 2020-01-01 10:00:00\ntags = [ # ]\n 'tea',\n \"rye bread\",\n]\n+++"),
    ("a.md", '+++\nx = """\ntags = 1\n"""\ntaxonomies = {tags = ["tea", "rye bread"]}\n+++'),
    ("a.md", '+++\n[[tags]]\nname = "tea"\n[[tags]]\nname = "rye bread"\n+++'),
    ("a.mdx", "---\ntags: [tea, rye bread]\n---\nimport X from 'y'\n\n<X a={b > 1} />"),
    ("a.qmd", "---\ntags: [tea, rye bread]\n---\n::: {.callout-note}\n:::"),
    ("a.Rmd", "---\ntags: [tea, rye bread]\n---\n```{r setup, echo=FALSE}\n```"),
    ("a.rst", "fig\n###\n\n:date: 1\n:tags: tea, rye bread\n"),
    ("a.rst", ".. _label:\n\n===\nfig\n===\n:tags: tea; rye bread\n"),
    ("a.rst", ".. date: 1\n.. tags: tea, rye bread\n"),
    ("a.org", ":PROPERTIES:\n:ID: abc\n:END:\n#+FILETAGS: :tea:rye bread:\n#+TAGS: x y"),
    ("a.org", '#+roam_tags: tea "rye bread"'),
    ("a.org", "#+tags: tea, [[rye bread]]"),
    ("a.html", '<meta content="tea, rye bread" name="tags">'),
]


@pytest.mark.parametrize(("name", "header"), HEADERS)
def test_every_header_gives_its_tags_and_no_words(name, header):
    assert read(write(name, f"{header}\nfig\n")) == ({name: {"tea", "rye bread"}}, {"fig"}, "")


@pytest.mark.parametrize(("name", "header"), HEADERS)
def test_each_tag_is_found_in_its_place(name, header):
    text = f"{header}\nfig\n"
    metadata = format_of(name).page.metadata(text, name)
    written = []
    for field in tag_fields(metadata, TagSettings()):
        if field.form == "string":
            cell = field_cell(field, LANGUAGES[metadata.language], None, ())
            written += [field.value.text[tag.start : tag.end] for tag in cell.tags]
        else:
            written += [text[item.start : item.end] for item in field.items if item.text]
    assert [each.strip("\"'#[]")[:3] for each in written] == ["tea", "rye"]


@pytest.mark.parametrize(
    "text",
    ["Note: fig", "---\nA note on it: fig\n---", "fig\n---", "{{ x }} fig", "---\n- fig\n---"],
)
def test_prose_is_not_taken_for_a_header(text):
    assert "fig" in read(write("a.md", text)).words


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ('{\n"tags": [tea]\n}', "a.md:2 is not valid JSON"),
        ("date: 1\ntags: [tea\n---", "a.md:2: the front matter is not valid YAML"),
        ("---\ntags: [a, b],\n---", "not valid YAML.*Close its brackets"),
        ("---\n<% tp.file.title %>\ntags: [a]\n---", "not valid YAML.*a template.*`exclude`"),
        ("---\ntags:\n- lang: python\n---", "Quote any tag that holds a colon"),
    ],
)
def test_a_broken_header_gets_its_cause(header, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.md", header))


@pytest.mark.parametrize(
    ("value", "others", "tags", "is_in_doubt"),
    [
        ("bike repair", ["[bike repair]", "bike", "repair"], {"bike repair"}, False),
        ("bike repair", ["tea, milk"], {"bike repair"}, False),
        ("'bike repair'", ["bike", "[repair]"], {"bike", "repair"}, False),
        ("bike repair", ["bike tools", "repair tools"], {"bike", "repair"}, False),
        ("bike repair", ["bike, repair"], {"bike", "repair"}, True),
        ("bike repair", [], {"bike", "repair"}, True),
        ("'bike repair'", ["bike"], {"bike repair"}, True),
    ],
)
def test_the_corpus_settles_a_phrase(value, others, tags, is_in_doubt):
    for number, each in enumerate([value, *others]):
        write(f"corpus/{number}.md", f"---\ntags: {each}\n---\n")
    found = read()
    assert (found.tags["0.md"], "tag_separator" in found.said) == (tags, is_in_doubt)
    assert read(tag_separator=",").tags["0.md"] == {"bike repair"}
    assert read(tag_separator=" ").tags["0.md"] == {"bike", "repair"}


NOTE = """# Thé #tea

fig #drinks/hot, **#चाय** #[[rye bread]] and #12, C# or a#b `x #code` \\#escaped
[see #link](x#y) [[page #part]] <b style="color: #fff"> $x #math$ http://x.org/#anchor

```
#fenced
```

    #indented

- item
\t- #nested
"""
HASHTAGS = {"tea", "drinks/hot", "चाय", "nested"}


@pytest.mark.parametrize(
    ("mark", "own"),
    [(".obsidian/app.json", set()), ("logseq/config.edn", {"rye bread", "12", "b", "indented"})],
)
def test_hashtags_are_tags_anywhere_in_a_vault(mark, own):
    write(f"vault/{mark}", "")
    write("vault/pages/a.md", NOTE)
    assert read("vault/pages").tags == {"a.md": HASHTAGS | own}
    assert read(".").tags == {"vault/pages/a.md": HASHTAGS | own}
    assert "tea" not in read("vault").words
    assert read("vault", hashtags=False)[::2] == ({"pages/a.md": set()}, "")


def test_logseq_backups_are_not_documents():
    for name in ("logseq/config.edn", "logseq/bak/a.md", "pages/a.md"):
        write(f"corpus/{name}", "fig")
    assert list(read().tags) == ["pages/a.md"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "fig #tea `a #b`"),
        ("a.rst", "fig #tea::\n\n  #code"),
        ("a.html", "<p>fig #tea <a href='x'> #link</a><style> #id {}</style>"),
        ("a.org", "* fig :tea:\n#+begin_src c\n#include\n#+end_src"),
        ("a.jsonl", '{"text": "fig #tea"}'),
    ],
)
def test_hashtags_elsewhere_are_read_on_request(name, text):
    assert "hashtags in the text of 1 document (`hashtags=True`" in read(write(name, text)).said
    assert list(read(name, hashtags=True).tags.values()) == [{"tea"}]


def test_one_notice_names_all_that_was_passed_over():
    write("corpus/a.md", "---\ncategories: [tea]\nlabels: []\nextra: {tags: [x]}\n---\n")
    write("corpus/b.jsonl", '{"text": "", "Categories": "tea"}')
    write("corpus/c.md", "<!-- draft -->\n---\ntags: [tea]\n---\n")
    write("corpus/d.md", "Write this:\n```\ntags: [tea]\n```\n")
    (notice,) = read().said.splitlines()
    assert "'categories' of 2 documents (`tag_field='categories'`" in notice
    assert "could not be read in 1 file, such as corpus/c.md" in notice
    assert "`tag_field='extra.tags'`" in notice
    assert "labels" not in notice
    assert read(tag_field="extra.tags").tags["a.md"] == {"x"}
