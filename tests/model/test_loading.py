"""What `load` takes together."""

from command import DATA, HOME, error


def test_a_model_beside_a_corpus_gets_advice_that_holds_for_every_command():
    message = error("duplicates", DATA / "model-1", HOME, code=2)
    assert "effop fit MODEL --add NEW" in message
    assert "--for" not in message
