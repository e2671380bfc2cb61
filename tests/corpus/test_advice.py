"""Stop lists, and options that do not apply."""

import pytest

import effop_cli
from command import DATA, answer, write
from reading import Remarks, read


def said(corpus, **options):
    remarks = Remarks()
    effop_cli.load(corpus, listener=remarks, **options)
    return "\n".join(remarks.said)


@pytest.mark.parametrize("language", ["italian", "Italian", "it"])
def test_stop_words_by_language(language):
    assert read(["Il pane è di un forno"], stop_words=language).words == {"pane", "forno"}


def test_a_language_without_a_list_gets_the_choices():
    with pytest.raises(effop_cli.InputError, match="italian"):
        read(["fig"], stop_words="klingon")


def test_text_in_another_language_gets_a_hint():
    german = DATA / "languages" / "german.jsonl"
    assert "`stop_words='german'`" in said(german)
    assert "stop_words" not in said(german, stop_words="german")


@pytest.mark.parametrize(
    "option",
    [
        {"folder_tags": True},
        {"hashtags": True},
        {"tag_separator": ";"},
        {"id_field": "none"},
        {"exclude": "drafts"},
    ],
)
def test_an_idle_option_gets_a_warning(option):
    write("corpus/a.md", "---\ntags: [x]\n---\nfig")
    assert f"`{next(iter(option))}` has no effect" in said("corpus", **option)
    write("corpus/drafts/b.md", "---\ntags: x;y\n---\nfig #z")
    write("corpus/c.jsonl", '{"text": "fig"}')
    assert "no effect" not in said("corpus", **option)


def test_an_encoding_for_no_tag_file_gets_a_warning():
    write("corpus/a.md", "---\ntags: [x]\n---\nfig")
    arguments = ["tags", "--list", "--tags-encoding", "cp1252"]
    assert "--tags-encoding has no effect" in answer(*arguments)["said"]
    write("corpus/tags.csv", "a.md,y")
    assert "no effect" not in answer(*arguments)["said"]


@pytest.mark.parametrize("glob", ["drafts\\*", ".\\drafts\\", "corpus\\drafts"])
def test_exclude_takes_backslashes(glob):
    write("corpus/a.txt", "fig")
    write("corpus/drafts/b.txt", "fig")
    assert list(read(exclude=glob).tags) == ["a.txt"]


@pytest.mark.parametrize(
    "aliases", ["sep=;\nx;y\n", '\ufeff"sep=;"\r\nx;y', "sep=,\nx,y", "x,y\ny,Y"]
)
def test_alias_files(aliases):
    model = effop_cli.load([{"text": "", "tags": ["x", "y"]}], alias=write("a.csv", aliases))
    assert model.tags.matrix.names == [aliases.strip()[-1]]


def test_built_pages_get_a_hint():
    write("blog/_posts/tea.md", "Green tea")
    write("blog/_site/tea/index.html", "<p>Green tea</p>")
    assert "1 document in '_site'" in said("blog")
    assert "_site" not in said("blog", exclude=["_site"])
