"""Input past a limit is refused, under a cap on memory and time; no input crashes a reader."""

import gzip
import sys

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import effop_cli
from command import answer, error, spawned, tags_by_doc, write

MEBIBYTE = 2**20


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1000 * MEBIBYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refusal(path):
    done = spawned("lsa", path, preexec_fn=capped if sys.platform == "linux" else None)
    assert done.returncode == 1
    return done.stderr.decode()


@pytest.mark.parametrize("name", ["bomb.jsonl.gz", "bomb.csv.gz"])
def test_a_record_that_unpacks_to_gigabytes(name):
    assert "limit of 32 MiB" in refusal(write(name, gzip.compress(b"a" * MEBIBYTE) * 4000))


@pytest.mark.parametrize("name", ["huge.txt", "huge.jsonl"])
def test_a_huge_file(name):
    with open(name, "wb") as stream:
        stream.truncate(4000 * MEBIBYTE)
    assert "limit of 32 MiB" in refusal(name)


def test_a_parquet_file_that_repeats_one_string_to_gigabytes():
    tags = pa.DictionaryArray.from_arrays([0] * 50_000, ["a" * MEBIBYTE])
    table = pa.table({"text": ["fig"], "tags": pa.ListArray.from_arrays([0, len(tags)], tags)})
    parquet.write_table(table, "bomb.parquet", store_schema=False, compression="zstd")
    assert "limit of 200 times its size" in refusal("bomb.parquet")


@pytest.mark.parametrize("depth", [101, 100_000])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("deep.jsonl", '{"text": "fig", "x": @}'),
        ("deep.md", "---\ntitle: fig\nx: @\n---\n"),
    ],
)
def test_deep_nesting(name, template, depth):
    path = write(name, template.replace("@", "[" * depth + "]" * depth))
    assert "limit of 100 levels" in error("lsa", path)


@pytest.mark.parametrize("line", ["x = " + "[" * 5000 + "]" * 5000, "a." * 5000 + "a = 1"], ids=len)
def test_deep_toml(line):
    assert "limit of 100" in error("lsa", write("deep.md", f'+++\ntitle = "x"\n{line}\n+++\n'))


def test_long_front_matter():
    assert "limit of 1 MiB" in error("lsa", write("a.md", f"---\ntitle: {'x' * MEBIBYTE}\n---\n"))


def test_yaml_aliases_do_not_multiply():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 30)]
    head = "\n".join(["---", "l0: &l0 [fig]", *levels])
    assert tags_by_doc(write("a.md", f"{head}\ntags: *l0\n---\n")) == {"a.md": {"fig"}}
    assert tags_by_doc(write("a.md", f"{head}\ntags: *l29\n---\n")) == {"a.md": {"fig"}}


@pytest.mark.parametrize(
    "run",
    ["<a ", "<!--", "](", "{{", "`", "[", "<script", "<style>", "![[", "{:", "&#", "\u0301", "a."],
)
def test_unclosed_markup_is_read_in_one_pass(run):
    """A pattern that backtracked would take hours on this."""
    path = write("a.md", "fig " + run * 200_000)
    assert answer("lsa", path, "--min-df", 1)["summary"]["documents"] == 1


PIECES = [
    *'\n\r\t ,;|"\'[]{}<>:#&*!\\\0é', "---\n", "+++\n", "tags", "tag", "doc", "text", "id", "a.txt",
    "x", "1", ": ", " = ", "- ", "\\ud800", "null", '"text"', '"tags"',
]  # fmt: skip


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("corpus/b.md", "---\ntags: "),
        ("corpus/b.md", "+++\ntags = "),
        ("corpus/b.html", ""),
        ("corpus/b.jsonl", '{"text": "fig", "tags": '),
        ("corpus/tags.csv", ""),
        ("corpus/tags.csv", "doc,tags\na.txt,"),
        ("corpus/tags.csv", "doc,p\na.txt,1,1\n"),
        ("corpus/tags.json", '{"a.txt": '),
        ("corpus/b.md", "Tags: "),
        ("corpus/b.md", '{"tags": '),
        ("corpus/b.org", "#+filetags: "),
        ("records.json", '[{"text": "fig", "tags": '),
        ("records.csv", "text,tags\n"),
    ],
)
@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_a_reader_gives_documents_or_an_input_error(name, start, rest):
    write("corpus/a.txt", "fig")
    path = write(name, start + rest)
    try:
        outcome = effop_cli.load(path if name.startswith("records") else "corpus").summary[
            "documents"
        ]
    except effop_cli.InputError as refused:
        outcome = path.name in str(refused)
    assert outcome
