"""Cut a paragraph into sentences, by the conventions of screenplays."""

import re
import unicodedata
from collections.abc import Iterator

from extraction.events import Span
from extraction.screenplay.limits import MAX_SENTENCE_LENGTH
from extraction.screenplay.wording import TABLES, entries

_HAN = r"\u3400-\u9fff"
_STOP = re.compile(
    r"(?=[.!?…。！？｡．])(?:(?P<wide>"
    # Chinese is often typed with narrow marks, and no space follows them either.
    rf"(?:[。！？｡]|(?<=[{_HAN}])(?:[!?]|[.．](?=[{_HAN}])))[。！？!?…]*+[”’」』）》]*+)"
    r"|(?<![.!?…])(?P<stop>[.!?…]++(?: \.(?!\w))*+)(?: ?»(?!\w)|[\"'”’“«)\]])*+(?= ))"
)
_ENCLOSED = re.compile(
    r'\([^()]{1,200}\)|(?<!\w)"[^"]{1,200}"|„[^„“”]{1,200}[“”]|“[^“”]{1,200}”|「[^「」]{1,200}」'
    r"|«[^«»]{1,200}»|»[^«»]{1,200}«"
)
_LAST_WORD = re.compile(r"(?:[\w.'’]|(?<=\.)-)*$")
_NEXT_WORD = re.compile(r"[ \"'“‘„«»(\[¿¡.…•*–—-]{0,12}(\w*)")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]|Ph\.D")
_PAUSES = (re.compile(r"[;；]|--|[—–…]|\.\.\."), re.compile("[,，、:：]"), re.compile(" "))

_TITLES, _SHORTENED = entries("titles"), entries("shortened")
_NUMBERING, _TRAILING, _LEADING = entries("numbering"), entries("trailing"), entries("leading")
_BEFORE_ORDINAL, _AFTER_ORDINAL = entries("before_ordinal"), entries("after_ordinal")
_OPENERS = entries("openers")
# "Le" opens a French sentence, but is a name in "Mr. Le". So a title keeps to its own languages.
_OPENERS_AFTER = {
    title: frozenset().union(
        *(entries("openers", own) for own in TABLES if title in entries("titles", own))
    )
    for title in _TITLES
}
_ENGLISH_OPENERS = entries("openers", "en")


def cut_sentences(text: str) -> list[Span]:
    """Each sentence's span. Together they hold every character but the spaces between them."""
    spans: list[Span] = []
    start = 0
    for end in [*_ends(text), len(text)]:
        for piece in _within_limit(text, start, end):
            words = text[piece.start : piece.end]
            if words.strip():
                lead, trail = len(words) - len(words.lstrip()), len(words) - len(words.rstrip())
                spans.append(Span(piece.start + lead, piece.end - trail))
        start = end
    return spans


def sentences_of(text: str) -> list[tuple[int, str]]:
    """The start and text of each sentence that has a word in it."""
    pieces = ((start, text[start:end]) for start, end in cut_sentences(text))
    return [(start, piece) for start, piece in pieces if has_words(piece)]


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _ends(text: str) -> Iterator[int]:
    enclosed: set[int] | None = None
    start = 0
    for stop in _STOP.finditer(text):
        end = stop.end()
        if enclosed is None:
            enclosed = {at for found in _ENCLOSED.finditer(text) for at in range(*found.span())}
        if end in enclosed and end - 1 in enclosed and text[end - 1] not in '")”」':
            continue
        if stop["wide"] or _ends_here(text, start, stop):
            yield end
            start = end


def _ends_here(text: str, start: int, stop: re.Match[str]) -> bool:
    so_far = text[max(start, stop.start() - 60) : stop.start()]
    upcoming = _NEXT_WORD.match(text, stop.end())
    previous = _LAST_WORD.search(so_far, so_far.rfind(" ") + 1)
    after, word = upcoming[1] if upcoming else "", previous[0].lstrip(".") if previous else ""
    if not after or after[0].islower() or not has_words(so_far):
        return False
    mark = stop["stop"]
    if mark[-1] in "!?":
        return True
    if mark != ".":
        starts_anew = after in _OPENERS or (after.istitle() and len(after) > 1)
        return starts_anew and word.lower() not in _LEADING
    if stop.end() > stop.end("stop"):  # a closing quote or bracket, as in "MIA (O.S.) SCREAMS"
        return not _INITIALS.fullmatch(word) or after in _OPENERS
    lower = word.lower()
    if lower in _TITLES:
        return after in _OPENERS_AFTER[lower] and len(after) > 1
    if word.isdigit() and len(word) < 4 and after not in _OPENERS:
        before = so_far.removesuffix(word).split()[-1:]
        return not (after in _AFTER_ORDINAL or "".join(before).lower() in _BEFORE_ORDINAL)
    if lower in _NUMBERING and after[0].isdigit():
        return False
    if lower in _TRAILING:
        # "In the b.g. Mia runs" goes on; "Rex waits in the b.g. Mia runs" does not.
        opening = so_far.split()
        is_lead_in = len(opening) == 1 or (len(opening) <= 4 and opening[0].lower() in _LEADING)
        return after in _OPENERS or not is_lead_in
    if lower in _SHORTENED or _INITIALS.fullmatch(word):
        openers = _OPENERS if lower in _SHORTENED else _ENGLISH_OPENERS  # "M. Le Goff"
        return after in openers and text[stop.end() + 2 : stop.end() + 3] != "."
    return True


def _within_limit(text: str, start: int, end: int) -> Iterator[Span]:
    """Part a sentence that is too long to label, at the strongest pause there is."""
    while end - start > MAX_SENTENCE_LENGTH:
        cut = limit = start + MAX_SENTENCE_LENGTH
        for pause in _PAUSES:
            if found := list(pause.finditer(text, start + MAX_SENTENCE_LENGTH // 4, limit)):
                cut = found[-1].end()
                break
        while cut > start + 1 and unicodedata.combining(text[cut]):
            cut -= 1
        yield Span(start, cut)
        start = cut
    yield Span(start, end)
