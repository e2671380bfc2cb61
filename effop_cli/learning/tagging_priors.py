"""The weights that a corpus starts from. `benchmarks/tagging_priors.py` learns and writes them."""

import json
from functools import cache
from pathlib import Path

from effop_cli.learning.logistic import Weights

PRIORS_FILE = Path(__file__).with_name("tagging_priors.json")

# How far a weight is expected to differ between corpora. A large corpus overrules its prior.
SPREAD = 1.0


@cache
def priors() -> dict[str, Weights]:
    return dict(json.loads(PRIORS_FILE.read_text(encoding="utf-8")))
