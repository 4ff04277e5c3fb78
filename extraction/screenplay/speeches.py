"""Find where each speech ends and the action takes over."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median

from extraction.screenplay.conventions import HAN, ends_sentence
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.wrapping import is_wrapped

_MARGINS_DIFFER = 3  # columns
_WORD = re.compile(r"[^\W\d_]+(?:['’]\w+)?|[?!]")
_SPOKEN = "I I'm I'll I've I'd me my you you're your ? don't yes no please okay"
_TOLD = "^He ^She ^They ^The his her looks turns takes walks stares smiles nods into"


class Voices:
    """How this script's speech and its action differ: in words, in width and in margin."""

    def __init__(self, speeches: list[list[Line]], action: list[Line]) -> None:
        openings = [line for speech in speeches for line in _opening(speech)]
        wrapped = sorted(len(line.text) for line in openings if not ends_sentence(line.text))
        self.width = wrapped[int(0.95 * len(wrapped))] if len(wrapped) > 20 else math.inf
        self.action_indent = median(line.indent for line in action) if action else 0
        speech_indent = median(line.indent for line in openings) if openings else 0
        self.same_margin = speech_indent - self.action_indent < _MARGINS_DIFFER
        self._spoken = Counter(_SPOKEN.split() * 3 + list(_words(openings)))
        self._told = Counter(_TOLD.split() * 3 + list(_words(action)))
        self._ratio = (self._told.total() + 200) / (self._spoken.total() + 200)

    def action_odds(self, line: Line) -> float:
        """Log odds that a line is action and not speech, by naive Bayes over its words."""
        odds = sum(
            math.log((self._told[word] / self._ratio + 0.7) / (self._spoken[word] + 0.7))
            for word in _words([line])
        )
        return odds + min(max(len(line.text) - self.width - 2, 0), 12)


def mark_speeches(story: list[Line]) -> None:
    speeches = list(_speeches(story))
    spoken = {id(line) for speech in speeches for line in speech}
    action = [line for line in story if line.kind is None and id(line) not in spoken]
    voices = Voices(speeches, action)
    unwrapped = not is_wrapped(line.text for line in story)
    # Where a script leaves empty lines before its action, lines that run together belong together.
    follows = [b for a, b in zip(story, story[1:], strict=False) if id(a) in spoken]
    parted = sum(line.kind is None and id(line) not in spoken for line in follows)
    run_together = 4 * parted < len(speeches) or len(speeches) < 20
    for speech in speeches:
        end = len(speech)
        if speech and speech[0].inline and (unwrapped or _is_whole(speech[0])):
            end = 1
        elif voices.same_margin or _shares_margin(speech, voices):
            end = _end_of_speech(speech, voices, 1.0 if run_together else 6.0, unwrapped)
        _mark(speech[:end])
    if not voices.same_margin:
        _mark_further_paragraphs(story, voices)


def _is_whole(line: Line) -> bool:
    return bool(HAN.search(line.text)) and (len(line.text) < 20 or ends_sentence(line.text))


def _speeches(story: list[Line]) -> Iterator[list[Line]]:
    """The lines under each cue, down to an empty line or a step to the left."""
    for start, cue in enumerate(story):
        if cue.kind is not Kind.CUE:
            continue
        speech: list[Line] = []
        said: Line | None = None
        depth = 0
        for index in range(start + 1, len(story)):
            line = story[index]
            if line.kind is not None:
                break
            aside = depth > 0 or line.text.startswith("(")
            if said and _breaks_off(speech[-1], said, line, aside):
                break
            if not said and line.gap and depth:
                break
            speech.append(line)
            depth = _depth(depth, line) if aside else 0
            said = said if aside and line.text.endswith(")") or depth else line
        yield speech


def _breaks_off(before: Line, said: Line, line: Line, aside: bool) -> bool:
    if line.new_page:
        return ends_sentence(before.text) or len(line.text) > len(before.text) + 15
    if line.gap:
        is_aside = aside and line.indent > said.indent + 1
        after_aside = before is not said and abs(line.indent - said.indent) < 2 and before.gap > 0
        return not (is_aside or after_aside)
    return line.indent <= said.indent - _MARGINS_DIFFER and ends_sentence(before.text)


def _depth(depth: int, line: Line) -> int:
    return max(depth + line.text.count("(") - line.text.count(")"), 0)


def _shares_margin(speech: list[Line], voices: Voices) -> bool:
    return any(len(line.text) > voices.width + 10 for line in speech[1:])


def _end_of_speech(speech: list[Line], voices: Voices, doubt: float, unwrapped: bool) -> int:
    """Where action runs on from a speech at the same margin, the likeliest place to part them."""
    first = next((i for i, line in enumerate(speech) if not line.text.startswith("(")), len(speech))
    best, end, odds = doubt, len(speech), 0.0
    for index in range(len(speech) - 1, first, -1):
        before, line = speech[index - 1], speech[index]
        if line.text.startswith("(") and line.text.endswith(")"):
            odds -= 6
            continue
        odds += voices.action_odds(line)
        score = odds - (0 if ends_sentence(before.text) else 7) - 7 * line.text[0].islower()
        score -= 8 * (before.text.startswith("(") and before.text.endswith(")"))
        # A line that had room for the next word was ended on purpose.
        room = voices.width - len(before.text) - len(line.text.partition(" ")[0])
        score += 0 if unwrapped or room == math.inf else 3 if room > 3 else -1
        if score > best:
            best, end = score, index
    return end


def _mark(speech: list[Line]) -> None:
    depth = 0
    for index, line in enumerate(speech):
        closes = any(")" in later.text for later in speech[index : index + 8])
        aside = depth > 0 or (line.text.startswith("(") and closes)
        depth = _depth(depth, line) if aside and closes else 0
        whole = depth > 0 or line.text.rstrip(". ").endswith(")")
        line.kind = Kind.PARENTHETICAL if aside and whole else Kind.DIALOGUE


def _mark_further_paragraphs(story: list[Line], voices: Voices) -> None:
    """A long speech or a song goes on after an empty line, at the margin it began with."""
    margin = None
    for index, line in enumerate(story):
        if line.kind is Kind.DIALOGUE:
            margin = line.indent
        elif line.kind is None and margin is not None and abs(line.indent - margin) < 2:
            end = index + 1
            while end < len(story) and story[end].kind is None and not story[end].gap:
                end += 1
            block = story[index:end]
            fits = all(len(part.text) <= voices.width + 8 for part in block)
            doubtful = line.new_page or margin - voices.action_indent < _MARGINS_DIFFER
            if fits and not (doubtful and sum(map(voices.action_odds, block)) > 0):
                _mark(block)
            else:
                margin = None
        elif line.kind is not Kind.PARENTHETICAL:
            margin = None


def _opening(speech: list[Line]) -> Iterator[Line]:
    """The lines of a speech that are surely spoken: up to the first that ends a sentence."""
    for line in speech:
        if "(" not in line.text and ")" not in line.text:
            yield line
            if ends_sentence(line.text):
                return


def _words(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        words = _WORD.findall(line.text)
        yield from words
        if words and words[0][0].isupper():
            yield "^" + words[0]
