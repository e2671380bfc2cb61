"""A seeded corpus that is large and noisy enough for a ranking to be good or bad.

Its tags fall into fields. A document has a few topics of one field, and draws its words from them,
from the field, from a stray topic and from a common stock. Each field also has a label that goes
with one of its topics and has no words, and there are moods, which go with nothing.
"""

from functools import cache

import numpy as np

DOCUMENTS, FIELDS, TOPICS_IN_A_FIELD, MOODS = 700, 5, 7, 3
WORDS_OF_A_TOPIC, WORDS_OF_A_FIELD, COMMON_WORDS = 12, 30, 300
NAMED_SHARE = 0.3  # of a topic's documents have its name in their title


def field_of(tag):
    """Return the field of a topic or a label, or None for a mood."""
    return None if tag.startswith("mood") else int(tag[0])


@cache
def records():
    rng = np.random.default_rng(0)
    return tuple(_record(f"d{number:03}", rng) for number in range(DOCUMENTS))


def with_errors(count):
    """Return records with `count` tags added wrongly and as many left out, and those pairs."""
    rng = np.random.default_rng(1)
    changed = [record | {"tags": list(record["tags"])} for record in records()]
    topics = [tag for record in changed for tag in record["tags"] if "topic" in tag]
    wrong, missing = set(), set()
    for record in (changed[number] for number in rng.permutation(DOCUMENTS)):
        stray = topics[rng.integers(len(topics))]
        if len(wrong) < count and field_of(stray) != field_of(record["tags"][0]):
            record["tags"].append(stray)
            wrong.add((record["id"], stray))
        elif len(missing) < count and len(record["tags"]) > 1:
            missing.add((record["id"], record["tags"].pop(0)))
    return changed, {"wrong": wrong, "missing": missing}


def _record(name, rng):
    field = rng.integers(FIELDS)
    chosen = rng.choice(TOPICS_IN_A_FIELD, rng.integers(1, 4), False, _zipf(TOPICS_IN_A_FIELD))
    topics = [f"{field}topic{topic}" for topic in chosen]
    stray = f"{rng.integers(FIELDS)}topic{rng.integers(TOPICS_IN_A_FIELD)}"
    words = _words("common", COMMON_WORDS, 15, rng) + _words(
        f"field{field}", WORDS_OF_A_FIELD, 1.5, rng
    )
    for topic in [*topics, stray]:
        words += _words(f"of{topic}", WORDS_OF_A_TOPIC, 1 if topic is stray else 2.5, rng)
    title = " ".join(["note", *(topic for topic in topics if rng.random() < NAMED_SHARE)])
    labels = [f"{field}label"] * int(1 in chosen and rng.random() < 0.8)
    moods = [f"mood{mood}" for mood in range(MOODS) if rng.random() < 0.05]
    return {"id": name, "title": title, "text": " ".join(words), "tags": topics + labels + moods}


def _words(source, size, mean, rng):
    return [f"{source}w{word}" for word in rng.choice(size, rng.poisson(mean), p=_zipf(size))]


def _zipf(size):
    weights = 1 / np.arange(1, size + 1)
    return weights / weights.sum()
