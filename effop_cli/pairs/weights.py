"""Weights for named features. benchmarks/learn_pairs.py regenerates weights.json."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from effop_cli.linalg.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Features = Iterable[tuple[str, Array]]
Weights = Mapping[str, float]


@cache
def learned_weights(model_name: str) -> Weights:
    return dict(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[model_name])
