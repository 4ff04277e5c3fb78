"""Signs that a script was misread, to be told before people spend time on its sentences."""

import re
from collections import Counter
from collections.abc import Sequence

from extraction.screenplay.paragraphs import Kind, Paragraph

_LONG = 50  # paragraphs. Fewer may well be one scene, or have no speech
_FEWEST_TO_JUDGE = 8
_SPEECH_LIKE_SHARE = 0.3  # in feature scripts it is under a tenth
_SPEECH_LIKE = re.compile(
    r"\b(?:I|I['’](?:m|ll|ve|d)|[Yy]ou|[Mm]y|me)\b(?!\.\w)|[?？]$|^[^.:]{1,25}: ?[A-Z][a-z]|[我你]"
)


def doubts_about(paragraphs: Sequence[Paragraph]) -> str:
    """A warning for whoever brought the script, or nothing if its reading looks right."""
    kinds = Counter(paragraph.kind for paragraph in paragraphs)
    story = len(paragraphs) - kinds[Kind.OTHER]
    action = [paragraph.text for paragraph in paragraphs if paragraph.kind is Kind.ACTION]
    spoken = sum(bool(_SPEECH_LIKE.search(text)) for text in action)
    doubts = []
    if story >= _LONG and not kinds[Kind.CUE]:
        doubts.append("no speaker was found, so any dialogue is taken for action")
    if story >= _LONG and kinds[Kind.HEADING] < 2:
        doubts.append("it is all one scene")
    if len(action) >= _FEWEST_TO_JUDGE and spoken > _SPEECH_LIKE_SHARE * len(action):
        doubts.append(f"{spoken / len(action):.0%} of its action reads like speech")
    if story >= _LONG and 50 * len(action) < story:
        doubts.append("hardly any of it is action")
    # The Scripts page knows a doubtful reading by these first words.
    return f"Check how it was read: {'; '.join(doubts)}." if doubts else ""
