"""The two attributes that most corpora have, ready to add to a schema."""

POLARITY, NEGATED = "Polarity", "negated"
MODALITY, SPECULATED = "Modality", "speculated"

# The first value of each is its default.
READY_MADE: dict[str, tuple[str, ...]] = {
    POLARITY: ("asserted", NEGATED),
    MODALITY: ("actual", "attempted", "intended", SPECULATED, "generic", "other"),
}
