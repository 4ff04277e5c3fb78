"""Find the cues that share a line with their speech, as in transcripts and plays."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from extraction.screenplay.conventions import HAN, ends_sentence, field_of, is_capitals, speaker
from extraction.screenplay.cues import is_script
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.speeches import mark_speech

ASIDE = r"(?:\([^()]{1,120}\)|\[[^\[\]]{1,120}\])"
_COLON = re.compile(
    rf"([^:：。！？“\"(\[]{{1,50}}?(?: ?{ASIDE}){{0,2}}) ?(?::(?!\d|//)|：) ?(\S.*)?$"
)
# Plays part a name in capitals from its speech in other ways: "MIA. Run!" or "MIA.- Run!".
_DASH_OR_STOP = re.compile(
    rf"((?:[A-ZÀ-Þ][A-ZÀ-Þ'’]+\.? ){{0,2}}[A-ZÀ-Þ][A-ZÀ-Þ'’]+(?: {ASIDE})?)"
    r"(?:\. ?[-–—]+ ?| [-–—]+ |\. )(?=[A-ZÀ-Þ¿¡(])(.*[a-z].*)"
)
_NOT_NAMES = re.compile(r"(?:He|She|It|They|We|I|You|There|This|That|Then|And|But|Suddenly)\b")
_JOINING = re.compile(r"and|on|in|at|of|with|the|from|to|et|y|e|und|de|del|von")
_GROUPS = ("The", "Both", "All", "Two", "Other", "Everyone")
_FIRST_PERSON = re.compile(r"\b(?:I|[Yy]ou|[Mm][ey]|[Ww]e)\b|[?!]")
_SPOKEN_START = re.compile(
    r"(?:I|You|Your|My|We|Let's|What|Why|How|Where|Who|Well|Yes|Yeah|No|Okay|Oh|Hey|Hi|Hello|Sir|Please"
    r"|Don't|This is|That's|It's|But|So|Sorry|Thanks|Uh)\b"
)
_FEWEST_WITHOUT_COLON = 4
_FEWEST_SPEECHES = 3  # by someone whose name is looked for at the start of action


def split_inline_cues(lines: list[Line]) -> list[Line]:
    """Part "MIA: Run!" into a cue and a speech.

    Where most speeches are written so, any name will do. Elsewhere it must be a known speaker's.
    """
    found = _candidates(lines)
    names = Counter(_name(match) for match in found.values())
    cast = Counter(speaker(line.text) for line in lines if line.kind is Kind.CUE)
    on_one_line = sum(bool(match[2]) or not is_capitals(match[1]) for match in found.values())
    is_usual = on_one_line > cast.total() and is_script(lines, names)
    if not (is_usual or any(cast[name] for name in names)):
        return lines
    split = []
    for index, line in enumerate(lines):
        before, after = lines[max(index - 1, 0)], lines[min(index + 1, len(lines) - 1)]
        is_stray = is_usual and line.kind is Kind.CUE and not after.kind
        if is_stray and speaker(line.text) not in names and (index + 1 in found or after.gap):
            line.kind = None
        if match := found.get(index):
            begins = line.apart or index - 1 in found or before.kind or ends_sentence(before.text)
            if is_usual:
                is_cue = _speaks(match, names[_name(match)], bool(begins))
            else:
                is_cue = line.apart and cast[_name(match)] > 0 and _opens_speech(match[2] or "")
            if is_cue and not match[2]:
                line.text, line.kind, after.gap, after.inline = match[1], Kind.CUE, 0, True
            elif is_cue:
                split.append(replace(line, text=match[1], kind=Kind.CUE))
                line = replace(line, text=match[2], gap=0, new_page=False, inline=True)
        split.append(line)
    return split


def _candidates(lines: list[Line]) -> dict[int, re.Match[str]]:
    colons, others = {}, {}
    for index, line in enumerate(lines):
        text = line.text
        if line.kind:
            continue
        if (":" in text or "：" in text) and (match := _COLON.match(text)) and _is_name(match):
            is_followed = index + 1 < len(lines) and not lines[index + 1].kind
            if match[2] or is_followed:
                colons[index] = match
        elif text[:2].isupper() and (match := _DASH_OR_STOP.match(text)) and speaker(match[1]):
            others[index] = match
    repeats = Counter(map(_name, others.values()))
    repeated = sum(count for count in repeats.values() if count > 1)
    is_a_play = repeated >= max(_FEWEST_WITHOUT_COLON, len(colons), len(lines) / 10)
    return colons | others if is_a_play else colons


def _name(match: re.Match[str]) -> str:
    return re.split(r"[(\[（]", match[1])[0].strip()


def _is_name(match: re.Match[str]) -> bool:
    """Whether the words before a colon name someone, and are not the start of a sentence."""
    name = _name(match)
    if HAN.search(name):
        # In prose, speech is quoted and belongs to its sentence.
        return len(match[1]) <= 24 and not ((match[2] or " ")[0] in "“「" and len(match[1]) > 4)
    if not name or name[0].islower() or speaker(name) is None or field_of(match[0]):
        return False
    words = name.split()
    if is_capitals(name) or not any(word.islower() for word in words):
        return name not in ("Suddenly", "Then")
    # "Old man" and "Man on phone" speak, but "Mia reads" and "A sign" do not.
    verbs = [
        word
        for before, word in pairwise(words)
        if word.islower() and word.endswith(("s", "ed")) and not word.endswith("ss")
        if not (_JOINING.fullmatch(before) or before in _GROUPS)
    ]
    return not verbs and not _NOT_NAMES.match(name) and words[0] not in ("A", "An")


def _speaks(match: re.Match[str], speeches: int, begins: bool) -> bool:
    name = _name(match)
    if speeches > 1 or HAN.search(name) or (is_capitals(name) and match[2]):
        return True
    return begins and bool(match[2]) and not match[2][0].islower()


def _opens_speech(text: str) -> bool:
    return bool(text) and not text[0].islower() and not text.isupper()


def split_run_in_cues(lines: list[Line]) -> list[Line]:
    """Part "Mia I said run." into a cue and a speech. Conversion has lost the line break."""
    cues = Counter(speaker(line.text) for line in lines if line.kind is Kind.CUE)
    cast = {name.upper() for name, count in cues.items() if name and count >= _FEWEST_SPEECHES}
    first_words = {name.partition(" ")[0] for name in cast}
    split, speech_end = [], 0
    for index, line in enumerate(lines):
        begins = not line.kind and index >= speech_end and line.apart
        if begins and line.text.partition(" ")[0].upper() in first_words:
            speech_end = index + 1
            while (
                speech_end < len(lines) and not lines[speech_end].kind and not lines[speech_end].gap
            ):
                speech_end += 1
            rest = lines[index + 1 : speech_end]
            name = _run_in_name(" ".join(part.text for part in [line, *rest]), cast)
            if name and len(name) < len(line.text):
                split.append(replace(line, text=name, kind=Kind.CUE))
                line = replace(line, text=line.text[len(name) + 1 :], gap=0, new_page=False)
                mark_speech([line, *rest])
        split.append(line)
    return split


def _run_in_name(text: str, cast: set[str]) -> str | None:
    words = text.split(" ", 5)
    for count in range(min(len(words) - 1, 4), 0, -1):
        if (name := " ".join(words[:count])).upper() in cast:
            said = re.sub(rf"^{ASIDE} ", "", text[len(name) + 1 :])
            is_new_sentence = bool(re.match(r"I\b|[A-Z][a-z']", said))
            return name if is_new_sentence and _is_spoken(name, said) else None
    return None


def _is_spoken(name: str, said: str) -> bool:
    """Tell speech from action that begins "MIA Ducks" or "Mia Cole ducks"."""
    if _SPOKEN_START.match(said):
        return True
    first_sentence = re.split(r"(?<=[.!?]) |[\"“:]", said)[0]
    is_sentence = not re.match(r"\w+(?:['’]?s\b|,| [a-z]+s\b)", said)
    return is_sentence and bool(_FIRST_PERSON.search(first_sentence)) and not name.isupper()
