"""`explain` on the sample."""

from command import HOME, answer


def test_explain_gives_words_and_documents():
    found = answer("explain", HOME, "--tag", "sourdough", "--tag", "pizza")
    assert found["rows"][0]["term"] == "dough"
    assert {example["tag"] for example in found["summary"]["examples"]} == {"sourdough", "pizza"}
