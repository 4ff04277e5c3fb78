"""The wording that screenplays share: headings, transitions and the names above speeches."""

import re
from functools import lru_cache
from typing import NamedTuple

SCENE_NUMBER = r"[A-Z]{0,2}\d{1,4}(?:[-.]?[A-Z]{1,3}\d?|[a-h]\b|[-.]\d{1,3})?\.?"
_SIDE = r"(?:INT|EXT)(?:ERIOR|ERNAL)?"
_SETTING = rf"(?:{_SIDE}(?:\.? ?(?:[/&-]|AND|TO) ?{_SIDE}|\. ?{_SIDE})?|I ?/ ?E|E ?/ ?I|ИНТ|НАТ)"
_TIME = (
    r"(?:(?:EARLY|LATE|LATER|MID|NEXT|THAT|THE|SAME|A|FEW|LITTLE|MOMENTS?|MINUTES|SECONDS|HOURS"
    r"|PRE)[ -]){0,4}(?:DAY(?:TIME|BREAK)?|NIGHT(?:TIME)?|MORNING|AFTERNOON|EVENING|DAWN|DUSK"
    r"|SUNSET|SUNRISE|NOON|MIDNIGHT|MIDDAY|TWILIGHT|MAGIC HOUR|LATER|CONTINUOUS|CONTINUING"
    r"|SAME(?: TIME)?)"
)
_HAN_TIME = "(?:白天|夜晚|清晨|早晨|上午|中午|下午|黄昏|黃昏|傍晚|深夜|凌晨|[日夜晨昏])"
_HAN_SETTING = "(?:[内內]/?外|外/?[内內]|[内內外])景?"
_HAN_GAP = r"[ ,，、/.．。:：—-]{0,4}"

_SLUG = re.compile(
    rf"[•·*]? ?(?:(?:SCENE )?{SCENE_NUMBER}[ ):-]{{0,3}})?({_SETTING})(?![^\W\d])", re.I
)
_SHOT_THEN_SLUG = re.compile(r"[A-Z\d][A-Z\d .,:'-]{0,28}[ ,-](?:INT|EXT)\. ")
_NUMBERED = re.compile(rf"(?:SCENE )?({SCENE_NUMBER}) (?=\D)")
_TIMED = re.compile(rf"(?:[-–—,.] ?| -+ ?|\()({_TIME})\b\)?(?=$|\.| ?[-–—(,/\d])", re.I)
_ENDS_IN_TIME = re.compile(rf" ({_TIME})\.?$", re.I)
_HAN_NUMBER = re.compile(
    r"(?:第?[\d一二三四五六七八九十百]{1,5}[场場幕]|\d{1,4}(?:-\d+)?[.．、 ]) ?"
)
_HAN_TAIL = re.compile(
    rf"{_HAN_GAP}(?:(?P<time>{_HAN_TIME}){_HAN_GAP}(?P<side>{_HAN_SETTING})"
    rf"|(?P<side_first>{_HAN_SETTING}){_HAN_GAP}(?P<time_last>{_HAN_TIME}))(?= |$)"
)
_HAN_HEAD = re.compile(
    rf"(?P<side>[内內外])景[ ,，.．:：—-]+(?P<place>.+?)(?: ?[ ,，—-]+(?P<time>{_HAN_TIME}))?$"
)
HAN = re.compile("[\u3040-\u30ff\u3400-\u9fff]")

_MOVE = r"(?:CUTS?|DISSOLVES?|FADES?|WIPES?|IRIS|CROSS-?FADE|SMASH|TRANSITION)"
_TRANSITION = re.compile(
    rf"\(?(?:[A-Z]+[ -]){{0,2}}{_MOVE}(?: (?:BACK|UP|DOWN|AWAY|SLOWLY|QUICKLY|IN|OUT|TO|FROM|ON"
    r"|INTO|THROUGH|BLACK|WHITE)){1,4} ?[.:;)-]{0,4}"
    rf"|(?:[A-Z]+[ -]){{0,2}}{_MOVE} ?:"
    rf"|(?:(?:SMASH|JUMP|MATCH|HARD|QUICK|TIME|LAP) )?{_MOVE}\.?"
    r"|(?:INTERCUT(?: WITH)? ?:)|(?:BACK|FLASH(?: ?BACK| FORWARD)?) TO ?:"
    r"|BLACK ?OUT[.:]?|THE END\.?"
    r"|(?:切至|切到|淡入|淡出|叠化|转场)[：:。]?"
)
_SHOT = re.compile(
    r"(?:ANGLE|CLOSE|CLOSER|CLOSE-?UP|WIDE|WIDER|REVERSE|INSERT|INTERCUT|BACK TO|CUT|SUPER"
    r"|SUPERIMPOSE|TITLES?|SUBTITLES?|CAPTION|LEGEND|CARD|CHYRON|MONTAGE|FLASHBACK|SERIES OF|POV"
    r"|P\.O\.V|PAN|ON|TRACKING|E?CU|SFX)\b|.*\b(?:SHOT|ANGLE|POV|P\.O\.V\.?)$"
)
_NOT_A_NAME = re.compile(r"(?:IN|AT|END|NOTE|SCENE|CHAPTER|ACT|LATER)\b")
_NAME = re.compile(r"[^\W_][\w .,'’#&/\"-]{0,39}")
_EXTENSION = re.compile(r" ?[(\[].*| (?:V\.? ?O|O\.? ?[SC]|CONT'?D)\b.*|:$", re.I)
_STOPS = (*".!?:…。！？—–", "--", " -")


class Heading(NamedTuple):
    setting: str  # "interior", "exterior", "both" or ""
    place: str
    time: str


def is_heading(text: str) -> bool:
    """Whether a line is a scene heading by its wording alone."""
    if len(text) > 200:
        return False
    if slug := _SLUG.match(text):
        # "Interior lights flicker" and "ext. 204" are not headings; "Int. kitchen" is.
        rest = text[slug.end() :]
        if len(slug[1]) in (7, 8) and slug[1].isalpha():
            return is_capitals(text) or (slug[1].isupper() and rest[:2] in (". ", " -", ": "))
        return slug[1].isupper() or bool(re.match(r"[.:] ?[^\W\d]", rest))
    if HAN.search(text):
        if len(text) > 40 or text[-1] in "。！？" or "：" in text:
            return bool(_HAN_HEAD.match(text)) and len(text) <= 40
        return bool(_HAN_NUMBER.match(text) or _HAN_TAIL.search(text) or _HAN_HEAD.match(text))
    return bool(_SHOT_THEN_SLUG.match(text))


def is_numbered(text: str) -> bool:
    return bool(_NUMBERED.match(text))


def names_a_time(text: str) -> bool:
    """Whether a line in capitals ends as headings do: "KITCHEN - NIGHT"."""
    time = _TIMED.search(text)
    return time is not None and time.start() > 1 and text[time.start()] not in ",."


def without_scene_numbers(heading: str) -> str:
    if HAN.search(heading) and (number := _HAN_NUMBER.match(heading)):
        return heading[number.end() :] or heading
    if number := _NUMBERED.match(heading):
        return heading[number.end() :].removesuffix(" " + number[1]).strip() or heading
    return heading


def parse_heading(text: str) -> Heading:
    text = without_scene_numbers(text)[:300]
    if HAN.search(text) and not _SLUG.match(text):
        return _parse_han_heading(text)
    setting = ""
    if slug := _SLUG.match(text):
        side = slug[1].upper()
        inside, outside = "INT" in side or "ИНТ" in side, "EXT" in side or "НАТ" in side
        setting, text = _setting(inside, outside), text[slug.end() :]
    time = _TIMED.search(text) or _ENDS_IN_TIME.search(text)
    place = text[: time.start()] if time else text
    return Heading(setting, place.strip(" .,:-–—"), time[1].upper() if time else "")


def is_transition(text: str) -> bool:
    text = text.lstrip("-") if len(text) < 90 and text.startswith("---") else text
    if len(text := text.rstrip("-")) > 40:
        return False
    return bool(_TRANSITION.fullmatch(text.upper() if text.endswith(":") else text))


def is_shot(text: str) -> bool:
    """Whether a line in capitals directs the camera or the titles."""
    return bool(_SHOT.match(text))


@lru_cache(1024)  # most cues are the same few names
def speaker(text: str) -> str | None:
    """The name in a line that could be a cue: "MIA" in "MIA (V.O.)"."""
    if len(text) > 80:
        return None
    name = _EXTENSION.sub("", text).strip()
    if not _NAME.fullmatch(name) or name.count(" ") > 5 or name.endswith((",", "-", "..")):
        return None
    upper = name.upper()
    is_name = upper.isupper() or HAN.search(name)
    return name if is_name and not is_shot(upper) and not _NOT_A_NAME.match(upper) else None


def is_capitals(text: str) -> bool:
    """Whether a line is in capitals, give or take a "McCLANE" or a "Dr."."""
    if text.isupper():
        return True
    return len(text) < 80 and sum(map(str.isupper, text)) > 3 * sum(map(str.islower, text))


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)]」』）").endswith(_STOPS)


def _parse_han_heading(text: str) -> Heading:
    if head := _HAN_HEAD.match(text):
        side, place, time = head["side"], head["place"], head["time"] or ""
    elif tail := _HAN_TAIL.search(text):
        side, time = tail["side"] or tail["side_first"], tail["time"] or tail["time_last"]
        place = text[: tail.start()] or text[tail.end() :]
    else:
        return Heading("", text.strip(), "")
    return Heading(_setting("内" in side or "內" in side, "外" in side), place.strip(), time)


def _setting(inside: bool, outside: bool) -> str:
    return "both" if inside == outside else "interior" if inside else "exterior"
