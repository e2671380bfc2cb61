"""A wrong type in a public call is a `UsageError` that says what to pass."""

import inspect
import io
import pickle

import numpy as np
import pytest

import effop_cli
from command import HOME

FUNCTIONS = [name for name in effop_cli.__all__ if name.islower()]


@pytest.fixture(scope="module")
def model():
    with effop_cli.load(HOME) as loaded:
        yield loaded


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_argument_of_a_public_function_takes_just_anything(name, model):
    function = getattr(effop_cli, name)
    parameters = inspect.signature(function).parameters.values()
    result = effop_cli.list_tags(model)
    fitting = {"model": model, "tag": "tea", "matrix": np.eye(2), "visible": [0], "result": result}
    fitting |= {"candidates": result, "report": effop_cli.Report({}, {})}
    named = [
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    needed = {
        each.name: fitting.get(each.name, "out") for each in named if each.default is each.empty
    }
    for parameter in named:
        with pytest.raises(effop_cli.UsageError):
            function(**needed | {parameter.name: object()})


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda model: effop_cli.tags("corpus"), "`model` .* str. Pass a Model, which .*load"),
        (lambda model: effop_cli.write(model, "a.csv"), "`result` .* Model. Pass a Result"),
        (lambda model: effop_cli.tags(model, top=2.5), "`top` .* float. Pass a whole number"),
        (lambda model: effop_cli.tags(model, tag=[1]), "`tag` .* a list of strings"),
        (lambda model: effop_cli.load(HOME, listener=effop_cli.Listener), "an instance"),
        (lambda model: effop_cli.write(effop_cli.list_tags(model), io.BytesIO()), "text stream"),
        (lambda model: effop_cli.load(5), "int"),
    ],
)
def test_the_message_names_the_argument_and_what_it_takes(call, advice, model):
    with pytest.raises(effop_cli.UsageError, match=advice):
        call(model)


def test_values_that_serve_as_well_are_accepted(model):
    expected = list(effop_cli.tags(model, tag=["tea"], top=2))
    for tag in ("tea", {"tea"}, np.array(["tea"]), iter(["tea"])):
        assert list(effop_cli.tags(model, tag=tag, top=np.int64(2))) == expected
    assert list(effop_cli.list_tags(model, tag=None)) == list(effop_cli.list_tags(model))


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(effop_cli.tags)) is effop_cli.tags
