"""Whether `tags: bike repair` is one tag or two. Jekyll says two, and most other tools say one."""

from collections import Counter
from collections.abc import Collection, Iterable

from effop_cli.corpus.documents import Phrase, folded
from effop_cli.errors import listed
from effop_cli.results import Listener


def spaced_phrases(
    phrases: Collection[Phrase], other_tags: Iterable[str], separated: int, listener: Listener
) -> frozenset[Phrase]:
    """Return the phrases that are several tags, going by the rest of the corpus.

    `separated` counts the headers whose strings have commas or the like between their tags.
    """
    if not phrases:
        return frozenset()
    known = set(map(folded, other_tags))
    texts = {folded(phrase.text) for phrase in phrases}
    undecided = texts - known
    uses = Counter(word for text in undecided for word in set(text.split()))
    of_tags = {t for t in undecided if all(w in known or uses[w] > 1 for w in t.split())}
    votes_for_several, votes_for_one = len(of_tags), len(texts & known) + separated
    # With nothing to go by, quotes are taken to hold one tag together.
    unquoted = {phrase for phrase in phrases if not phrase.is_quoted}
    candidates = {phrase for phrase in phrases if folded(phrase.text) in undecided}

    if votes_for_several > votes_for_one:
        is_the_habit = 2 * len(of_tags) >= len(undecided)
        spaced, doubtful = candidates, set() if is_the_habit else undecided - of_tags
    elif votes_for_one:
        spaced, doubtful = {p for p in unquoted if folded(p.text) in of_tags}, of_tags
    else:
        has_a_sign = unquoted and known & uses.keys()
        spaced, doubtful = candidates if has_a_sign else unquoted, undecided
    if doubtful:
        example = min(phrase for phrase in phrases if folded(phrase.text) in doubtful)
        guess = "several tags" if example in spaced else "one tag"
        listener.warning(
            f"Took {listed([example.text])} for {guess}, though the other documents do not settle"
            " it. Pass `tag_separator=' '` to split tags at spaces, or `tag_separator=','` to keep"
            " them whole."
        )
    return frozenset(spaced)
