"""Why a pair is proposed, in words."""

from effop_cli.analysis.duplicates.evidence import MergeEvidence
from effop_cli.pairs.links import Kind, Link

_OF_NAMES = {
    Kind.SEPARATORS: "names differ only in separators or accents",
    Kind.PLURAL: "singular and plural",
    Kind.SPELLING: "British and American spellings",
    Kind.WORD_ORDER: "same words in another order",
    Kind.WORD_DROPPED: "one long name lacks a word of the other",
    Kind.WORD_FORM: "forms of one word",
    Kind.SLIP: "names are a slip of the pen apart",
    Kind.INITIALS: "one name is the other's initials",
    Kind.CLIPPED: "one name is the other cut short",
    Kind.CONTRACTED: "one name may abbreviate the other",
    Kind.OTHER_NUMBER: "names differ in a number",
}
# These choose words only. The score does not depend on them.
_SAME_DOCUMENTS = 0.85
_SAME_MEANING = 0.7
_AMONG_THE_NEAREST = 0.6  # of the similarity of the tag's very nearest
_FAR = 0.15
_SAME_KIND_OF_TEXT = 0.1  # a separation that two samples of one tag often have
_FEW_DOCUMENTS = 3
_SAME_CO_TAGS = 0.5


def reasons_for(evidence: MergeEvidence, pair: int) -> list[str]:
    reasons = _of_names(evidence.names.links[pair])
    if not reasons and evidence.meaning is not None and evidence.meaning[pair] >= _SAME_MEANING:
        reasons.append("names mean much the same")
    shared, rare_size = int(evidence.shared[pair]), evidence.tags.sizes[evidence.rare[pair]]
    if evidence.overlap[pair] >= _SAME_DOCUMENTS:
        same = "the same" if evidence.overlap[pair] == 1 else "nearly the same"
        return [*reasons, f"on {same} documents ({shared:,})"]
    reasons += _of_text(evidence, pair, has_other_reasons=bool(reasons))
    if evidence.co_tags[pair] > _SAME_CO_TAGS:
        reasons.append("used with the same tags")
    if not shared and rare_size >= _FEW_DOCUMENTS:
        reasons.append("never used together")
    return reasons


def _of_names(link: Link) -> list[str]:
    if link.kind in (Kind.EXTRA_WORD, Kind.EXTRA_NUMBER):
        return [f"one name adds '{link.left or link.right}'"]
    return [_OF_NAMES[link.kind]] if link.kind in _OF_NAMES else []


def _of_text(evidence: MergeEvidence, pair: int, has_other_reasons: bool) -> list[str]:
    tags, rare, common = evidence.tags, evidence.rare[pair], evidence.common[pair]
    if not (tags.text.has_text[rare] and tags.text.has_text[common]):
        return ["no text to compare"]
    nearness, is_few = evidence.text_against_best[pair], tags.sizes[rare] < _FEW_DOCUMENTS
    if nearness >= _AMONG_THE_NEAREST:
        if is_few:
            return ["similar text, on few documents"]
        is_same = evidence.text.separation[pair] < _SAME_KIND_OF_TEXT
        return ["same kind of text" if is_same else "similar text"]
    if not has_other_reasons:
        return ["little in common"]
    return ["but the text differs"] if nearness < _FAR and not is_few else []
