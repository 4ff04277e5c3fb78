"""Find where each speech ends and the action takes over."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from statistics import median

from extraction.screenplay.conventions import HAN, ends_sentence
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.wrapping import is_wrapped

_MARGINS_DIFFER = 3  # columns
_WORD = re.compile(r"[^\W\d_]+(?:['’]\w+)?|[?!]")
_SUBJECT = re.compile(r"(?!It |Th[ia]|Wh|You|My )(?:([A-Z][A-Za-z]+)\.? ){1,2}(?<!\. )([a-z]+)")
_WORDS_BETWEEN_ASIDES = re.compile(r"\) ?\w[^()]*\(")
_THIRD_PERSON = re.compile(r"(?!was|has)[a-z]{2,}s$")
_PERSONAL = re.compile(r"\?|\b(?:I|[Yy]our?|[Mm][ey]|[Ww]e|[Oo]ur|us|sir)\b|^\w+s like ")
_SPOKEN = "I I'm I'll I've I'd me my you you're your ? don't yes no please okay"
_TOLD = (
    "^name ^does ^does ^He ^She ^They ^The his her looks turns takes walks stares smiles nods into"
)


class SpeechClassifier:
    """Tells a script's speech from its action, by their words, widths and margins."""

    def __init__(self, speeches: list[tuple[Line, list[Line]]], action: list[Line]) -> None:
        self._cast = {
            word
            for cue, _ in speeches
            for word in _WORD.findall(cue.text.partition("(")[0].upper())
        }
        openings = [line for _, speech in speeches for line in _opening(speech)]
        wrapped = sorted(len(line.text) for line in openings if not ends_sentence(line.text))
        self.width = wrapped[int(0.95 * len(wrapped))] if len(wrapped) > 20 else math.inf
        self.action_indent = median(line.indent for line in action) if action else 0
        speech_indent = median(line.indent for line in openings) if openings else 0
        self.same_margin = speech_indent - self.action_indent < _MARGINS_DIFFER
        set_in = sum(cue.indent > speech[0].indent for cue, speech in speeches if speech)
        self._cues_set_in = 2 * set_in > len(speeches)
        self._speeches_by = Counter(cue.text for cue, _ in speeches)
        self._samples = openings, action

    @cached_property
    def _odds(self) -> dict[str, float]:
        spoken = Counter(_SPOKEN.split() * 3 + self._marks(self._samples[0]))
        told = Counter(_TOLD.split() * 3 + self._marks(self._samples[1]))
        ratio = (told.total() + 200) / (spoken.total() + 200)
        words = spoken.keys() | told.keys()
        return {
            w: math.log((told.get(w, 0) / ratio + 0.7) / (spoken.get(w, 0) + 0.7)) for w in words
        }

    def action_odds(self, line: Line) -> float:
        """Log odds that a line is action and not speech, by naive Bayes over its words."""
        odds = sum(self._odds.get(word, 0) for word in self._marks([line]))
        return odds + min(max(len(line.text) - self.width - 2, 0), 12)

    def _marks(self, lines: list[Line]) -> list[str]:
        """The words of some lines, and signs of how each line begins."""
        found = []
        for line in lines:
            words = _WORD.findall(line.text)
            found += words
            if words and words[0][0].isupper():
                found.append("^" + words[0])
                if subject := _SUBJECT.match(line.text):
                    found += ["^name"] * (subject[1].upper() in self._cast)
                    found += ["^does"] * bool(_THIRD_PERSON.match(subject[2]))
        return found

    def is_plainly_action(self, cue: Line, speech: list[Line]) -> bool:
        """Whether a name is the subject of a shot, and no cue."""
        if "(" in cue.text or speech[0].text.startswith("("):
            return False
        if self._describes_subject(cue, speech):
            return True
        first = speech[0]
        uncentred = self._cues_set_in and cue.indent < first.indent + _MARGINS_DIFFER
        too_wide = len(first.text) > self.width + 8
        if not (uncentred or too_wide or (self.same_margin and self._cues_set_in)):
            return False
        # Scrapers centre every short line in capitals, so there only the words can tell.
        once = self._speeches_by[cue.text] == 1
        odds = self.action_odds(first) + 3 * (once and first.text[0].islower())
        return odds > (4 if uncentred or once else 8)

    def _describes_subject(self, cue: Line, speech: list[Line]) -> bool:
        """Whether it is like "MIA / Strides in." or "A CAT / Asleep.", whatever its margins."""
        word = speech[0].text.partition(" ")[0].rstrip(".,").lower()
        is_thing = cue.text.startswith(("A ", "AN ", "THE ")) and self._speeches_by[cue.text] < 3
        if not (is_thing or word == "is" or _THIRD_PERSON.match(word)):
            return False
        if any(_PERSONAL.search(line.text) for line in speech):
            return False
        if not is_thing and word != "is" and self._odds.get(word, 0) <= 0:
            return False
        return sum(self._odds.get(mark, 0) for mark in self._marks(speech[:4])) > 5


def mark_speeches(story: list[Line]) -> None:
    speeches = list(_speeches(story))
    spoken = {id(line) for _, speech in speeches for line in speech}
    action = [line for line in story if line.kind is None and id(line) not in spoken]
    classifier = SpeechClassifier(speeches, action)
    unwrapped = not is_wrapped(line.text for line in story)
    # Where a script leaves empty lines before its action, lines that run together belong together.
    follows = [b for a, b in pairwise(story) if id(a) in spoken]
    parted = sum(line.kind is None and id(line) not in spoken for line in follows)
    run_together = 4 * parted < len(speeches) or len(speeches) < 20
    for cue, speech in speeches:
        end = len(speech)
        if speech and speech[0].inline:
            end = 1 if unwrapped or _is_whole(speech[0]) else end
            for line in speech[:end]:
                line.inline = True
        elif speech and classifier.is_plainly_action(cue, speech):
            cue.kind, end = None, 0
        elif classifier.same_margin or _shares_margin(speech, classifier):
            end = _end_of_speech(speech, classifier, 1.0 if run_together else 6.0, unwrapped)
        mark_speech(speech[:end])
    _mark_further_paragraphs(story, classifier)


def _is_whole(line: Line) -> bool:
    return bool(HAN.search(line.text)) and (len(line.text) < 20 or ends_sentence(line.text))


def _speeches(story: list[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each cue with the lines under it. A centred parenthetical also opens a speech."""
    index = 0
    while index < len(story) - 1:
        line, after = story[index : index + 2]
        is_cue = line.kind is Kind.CUE
        centred = line.indent > after.indent + _MARGINS_DIFFER and not after.gap
        if is_cue or (line.kind is None and centred and _is_aside(line)):
            speech = list(_speech(story, index + is_cue))
            yield line, speech
            index += max(len(speech) + is_cue, 1)
        else:
            index += 1


def _speech(story: list[Line], start: int) -> Iterator[Line]:
    """Lines down to an empty one or a step to the left."""
    said: Line | None = None
    depth = 0
    for index in range(start, len(story)):
        line = story[index]
        aside = depth > 0 or line.text.startswith("(")
        closes = depth > 0 and line.text.endswith(")") and "(" not in line.text
        if line.kind is not None or (depth and line.gap and not closes):
            return
        if said and not closes and _breaks_off(story[index - 1], said, line, aside):
            return
        yield line
        depth = _depth(depth, line) if aside else 0
        if not depth and not (aside and line.text.endswith(")")):
            said = line


def _breaks_off(before: Line, said: Line, line: Line, aside: bool) -> bool:
    if line.text[0].islower() and before is said and not ends_sentence(before.text):
        return line.gap > 1 and not line.new_page
    if line.new_page:
        return ends_sentence(before.text) or len(line.text) > len(before.text) + 15
    if line.gap:
        in_capitals = _is_aside(line) and line.text.isupper() and line.indent == said.indent
        is_aside = aside and (line.indent > said.indent + 1 or in_capitals)
        after_aside = before is not said and abs(line.indent - said.indent) < 2 and before.gap > 0
        return not (is_aside or after_aside)
    return said.indent - line.indent >= _MARGINS_DIFFER


def _is_aside(line: Line) -> bool:
    return line.text.startswith("(") and line.text.endswith(")")


def _depth(depth: int, line: Line) -> int:
    return max(depth + line.text.count("(") - line.text.count(")"), 0)


def _shares_margin(speech: list[Line], classifier: SpeechClassifier) -> bool:
    return any(len(line.text) > classifier.width + 10 for line in speech[1:])


def _end_of_speech(
    speech: list[Line], classifier: SpeechClassifier, threshold: float, unwrapped: bool
) -> int:
    """Where action runs on from a speech at the same margin, the likeliest place to part them."""
    first = next((i for i, line in enumerate(speech) if not line.text.startswith("(")), len(speech))
    best, end, odds = threshold, len(speech), 0.0
    for index in range(len(speech) - 1, first, -1):
        before, line = speech[index - 1], speech[index]
        if line.text.startswith("(") and (line.text.endswith(")") or ")" not in line.text):
            odds -= 6
            continue
        odds += classifier.action_odds(line)
        score = odds - (0 if ends_sentence(before.text) else 7) - 7 * line.text[0].islower()
        score -= 8 * (_is_aside(before) or before.text.count("(") > before.text.count(")"))
        # A line that had room for the next word was ended on purpose.
        room = classifier.width - len(before.text) - len(line.text.partition(" ")[0])
        score += 0 if unwrapped or room == math.inf else 3 if room > 3 else -1
        if score > best:
            best, end = score, index
    return end


def mark_speech(speech: list[Line]) -> None:
    """Tell a speech's parentheticals from its words."""
    depth = 0
    for index, line in enumerate(speech):
        if not depth and line.text[0] != "(":
            line.kind = Kind.DIALOGUE
            continue
        closes = any(")" in later.text for later in speech[index : index + 8])
        aside = depth > 0 or closes
        depth = _depth(depth, line) if closes else 0
        whole = depth > 0 or line.text.rstrip(". ").endswith(")")
        whole = whole and not _WORDS_BETWEEN_ASIDES.search(line.text)
        line.kind = Kind.PARENTHETICAL if aside and whole else Kind.DIALOGUE


def _mark_further_paragraphs(story: list[Line], classifier: SpeechClassifier) -> None:
    """A speech may go on with no new cue: after an empty line, a page break or some action."""
    margin, interrupted = None, False
    for index, line in enumerate(story):
        if line.kind is Kind.DIALOGUE:
            margin, interrupted = None if line.inline else line.indent, False
        elif line.kind in (Kind.HEADING, Kind.TRANSITION):
            margin = None
        elif line.kind is None and margin is not None:
            in_column = abs(line.indent - margin) < 2
            set_in = (
                not classifier.same_margin and margin - classifier.action_indent >= _MARGINS_DIFFER
            )
            if line.apart and (in_column or line.new_page) and (set_in or not interrupted):
                block = _block(story, index)
                sure = set_in and in_column and not (interrupted or line.new_page)
                needed = math.inf if sure else 0 if set_in and in_column else -3
                fits = all(len(part.text) <= min(classifier.width + 8, 200) for part in block)
                if fits and sum(map(classifier.action_odds, block)) < needed:
                    mark_speech(block)
                    continue
            interrupted = True


def _block(story: list[Line], start: int) -> list[Line]:
    end = start + 1
    while end < len(story) and story[end].kind is None and not story[end].apart:
        end += 1
    return story[start:end]


def _opening(speech: list[Line]) -> Iterator[Line]:
    """The lines of a speech that are surely spoken: up to the first that ends a sentence."""
    for line in speech:
        if "(" not in line.text and ")" not in line.text:
            yield line
            if ends_sentence(line.text):
                return
