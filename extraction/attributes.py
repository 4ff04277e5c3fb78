"""The two attributes that most corpora have, ready for a schema, and their other spellings."""

from collections.abc import Iterable

from extraction.events import Attribute
from extraction.formats.names import folded

POLARITY, NEGATED = "Polarity", "negated"
MODALITY, SPECULATED = "Modality", "speculated"

# The first value of each is its default.
READY_MADE: dict[str, tuple[str, ...]] = {
    POLARITY: ("asserted", NEGATED),
    MODALITY: ("actual", "attempted", "intended", SPECULATED, "generic", "other"),
}
NEGATION, SPECULATION = (POLARITY, NEGATED), (MODALITY, SPECULATED)
_ASSERTED, _ACTUAL = (READY_MADE[name][0] for name in (POLARITY, MODALITY))

_FLAGS = {
    **dict.fromkeys(("negation", "negated", "neg", "isnegated", "negative"), NEGATION),
    **dict.fromkeys(("speculation", "speculated", "speculative", "hedged"), SPECULATION),
}
_NOT_SET = {"no", "false", "0", "none", "unspecified", "asserted", "affirmed", "positive", "pos"}
_NOT_SET |= {f"{prefix}{flag}" for prefix in ("not", "non") for flag in _FLAGS}
_NAMES = {"polarity": POLARITY, "modality": MODALITY, "realis": MODALITY}
_VALUES = {
    POLARITY: {
        **dict.fromkeys(("asserted", "affirmed", "affirmative", "positive", "pos"), _ASSERTED),
        **dict.fromkeys(("negative", "neg"), NEGATED),
    },
    MODALITY: {"asserted": _ACTUAL, **{value: value for value in READY_MADE[MODALITY]}},
}
_NEGATING_VALUES = {"negated", "negation", "absent", "counterfactual"}  # of any attribute


def standard(name: str, value: str) -> Attribute:
    """The ready-made attribute and value that mean the same, or else these as they are."""
    key, word = folded(name), folded(value)
    if key in _FLAGS:
        ours, marked = _FLAGS[key]
        return ours, READY_MADE[ours][0] if word in _NOT_SET else marked
    if word in _NEGATING_VALUES or (key == "polarity" and word in ("false", "-1")):
        return NEGATION
    if key in _NAMES:
        return _NAMES[key], _VALUES[_NAMES[key]].get(word, value)
    return name, value


def in_words(value: Attribute) -> str:
    """A ready-made attribute's values speak for themselves. Others, such as "yes", may not."""
    return value[1] if value[0] in READY_MADE else ": ".join(value)


def is_known(name: str) -> bool:
    return folded(name) in _FLAGS or folded(name) in _NAMES


def negates(pairs: Iterable[Attribute]) -> bool:
    return any(standard(*pair) == NEGATION for pair in pairs)
