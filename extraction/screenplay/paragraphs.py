"""Paragraphs and their kinds, which every script reader returns."""

from dataclasses import dataclass
from enum import StrEnum

from extraction.events import Json


class Kind(StrEnum):
    HEADING = "heading"
    ACTION = "action"
    CUE = "cue"
    PARENTHETICAL = "parenthetical"
    DIALOGUE = "dialogue"
    TRANSITION = "transition"
    OTHER = "other"


@dataclass(slots=True)
class Paragraph:
    """`lines` is the first and last line in a text file. Scene 0 is what precedes any heading."""

    kind: Kind
    text: str
    lines: tuple[int, int] | None = None
    scene: int = 0

    def __reduce__(self) -> tuple[object, ...]:
        """Pickled so, it passes between processes three times as fast."""
        return Paragraph, (self.kind, self.text, self.lines, self.scene)

    def to_json(self) -> Json:
        lines = {"lines": list(self.lines)} if self.lines else {}
        return {"kind": self.kind.value, "scene": self.scene, "text": self.text, **lines}
