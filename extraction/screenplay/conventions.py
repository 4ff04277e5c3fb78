"""The wording that screenplays share: headings, transitions and the names above speeches."""

import re
from functools import lru_cache
from typing import NamedTuple

from extraction.screenplay.wording import any_of

SCENE_NUMBER = r"[A-Z]{0,2}\d{1,4}(?:[-.]?[A-Z]{1,3}\d?|[a-h]\b|[-.]\d{1,3})?\.?"
_INSIDE, _OUTSIDE = any_of("interior"), any_of("exterior")
_SIDE = f"(?:{_INSIDE}|{_OUTSIDE})"
_SETTING = rf"(?:{_SIDE}(?:\.? ?(?:[/&-]|AND|TO) ?{_SIDE}|\. ?{_SIDE})?|I ?/ ?E|E ?/ ?I)"
_TIME = rf"(?:{any_of('before_time')}[ -]){{0,4}}{any_of('times')}"
_COUNT = rf"(?:\d{{1,4}}[A-Z]?(?:[-.]\d{{1,3}})?|[IVXL]{{1,6}}|(?:{any_of('numbers')}-?){{1,2}})\b"
_SCENE_LABEL = (
    rf"(?:{any_of('act')} {_COUNT}[ ,.:–—-]{{1,3}})?"
    rf"(?:{any_of('scene')}(?:[.:]? (?:#|N[°ºO]\.? ?)?|[.#]?(?=\d)){_COUNT}"
    rf"|\d{{1,4}}\. {any_of('scene')}(?=$|[.:]| [-–—]))"
)
_ORDINAL = r"\d{1,3}(?:ST|ND|RD|TH) "
_AFTER_NUMBER = r"[ .):–—-]{0,4}"
_HAN_TIME = "(?:白天|夜晚|清晨|早晨|上午|中午|下午|黄昏|黃昏|傍晚|深夜|凌晨|[日夜晨昏])"
_HAN_SETTING = "(?:[内內]/?外|外/?[内內]|[内內外])景?"
_HAN_GAP = r"[ ,，、/.．。:：—-]{0,4}"

_SLUG = re.compile(
    rf"[•·*]? ?(?:(?:{_SCENE_LABEL}|#?{SCENE_NUMBER}){_AFTER_NUMBER})?({_SETTING})(?![^\W\d])", re.I
)
# Headings in French, German, Italian and Spanish often give the place first.
_SETTING_LAST = re.compile(
    rf"[-–—.,/(] ?(?:({_SETTING})(?:[ ./,–—-]{{1,4}}({_TIME}))?"
    rf"|({_TIME})[ ./,–—-]{{1,4}}({_SETTING}))\.?\)?$"
)
_SHOT_THEN_SLUG = re.compile(r"[A-Z\d][A-Z\d .,:'-]{0,28}[ ,/-](?:(?:INT|EXT)\.|(?:IN|EX)TERIOR:) ")
_LABELLED = re.compile(rf"{_SCENE_LABEL}(?:[.:]?$|(?P<mark> ?[.:–—-]+ ?| (?=\())| )", re.I)
_NUMBERED = re.compile(rf"#?({SCENE_NUMBER})(?:[):]? (?:[-–—]+ )?|(?<=\.)- ?)(?=\D|{_ORDINAL})")
_TIMED = re.compile(rf"(?:[-–—,.] ?| -+ ?|\()({_TIME})\b\)?(?=$|\.| ?[-–—(,/\d])", re.I)
_ENDS_IN_TIME = re.compile(rf"[ /]({_TIME})\.?$", re.I)
_STARTS_WITH_TIME = re.compile(rf"[ ./–—-]{{1,4}}({_TIME}) ?[-–—.,] ?(?=\w)")
_ONLY_TIME = re.compile(
    rf"(?:[-–—] )?(?:[^\s.]+(?: [^\s.]+){{0,3}}\. (?=.+\.$))?{_TIME}[ .:–—-]{{0,4}}"
)
_ELSEWHERE = re.compile(rf"(?:FROM )?{any_of('place_openers')}(?: [\w'’.-]+){{0,4}}")
_PLACE = re.compile(rf"(?:.{{1,40}} IN )?(?:[\w'’.-]+ ){{0,2}}{any_of('places')}")
_ACT = re.compile(
    rf"(?:END (?:OF )?)?(?:{any_of('act')} {_COUNT}|TEASER|COLD OPEN(?:ING)?)[.:]?", re.I
)
_FIELD = re.compile(
    rf"(?:(?P<place>{any_of('place_labels')})|(?P<action>{any_of('action_labels')})"
    rf"|{any_of('labels')}) ?[:：] ?(?P<value>.*)",
    re.I,
)
_HAN_COUNT = r"[\d一二三四五六七八九十百]{1,5}"
_HAN_NUMBER = re.compile(rf"(?:第?{_HAN_COUNT}[场場幕][：:]?|\d{{1,4}}(?:[-.]\d+)?[.．、 ]) ?")
_HAN_LABELLED = re.compile(rf"(?:[场場][次号號][：:]?|[场場]景) ?{_HAN_COUNT}|第{_HAN_COUNT}[场場]")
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
    rf"|{any_of('transitions')} ?(?:[.:：。]|\.\.\.)?"
)
_SHOT = re.compile(
    r"(?:ANGLE|CLOSE|CLOSER|CLOSE-?UP|WIDE|WIDER|REVERSE|INSERT|INTERCUT|BACK TO|CUT|SUPER"
    r"|SUPERIMPOSE|TITLES?|SUBTITLES?|CAPTION|LEGEND|CARD|CHYRON|MONTAGE|FLASHBACK|SERIES OF|POV"
    r"|P\.O\.V|PAN|ON|TRACKING|E?CU|SFX)\b|.*\b(?:SHOTS?|CLOSE-?UP|ANGLE|POV|P\.O\.V\.?)$"
)
_NOT_A_NAME = re.compile(r"(?:IN|AT|END|NOTE|SCENE|CHAPTER|ACT|LATER)\b")
_NAME = re.compile(r"[^\W_][\w .,'’#&/\"-]{0,39}")
_EXTENSION = re.compile(r" ?[(\[].*| (?:V\.? ?O|O\.? ?[SC]|CONT'?D)\b.*|:$", re.I)
_SHORT_SETTING = 3  # letters. "INTERIOR" and "INNEN" are also ordinary words
_STOPS = (*".!?:…。！？—–", "--", " -")


class Heading(NamedTuple):
    setting: str  # "interior", "exterior", "both" or ""
    place: str
    time: str


class Field(NamedTuple):
    is_place: bool
    is_action: bool
    value: str


def is_heading(text: str) -> bool:
    """Whether a line is a scene heading by its wording alone."""
    if len(text) > 200:
        return False
    if slug := _SLUG.match(text):
        # "Interior lights flicker" and "ext. 204" are not headings; "Int. kitchen" is.
        side, rest = slug[1], text[slug.end() :]
        if side.upper() == "EST":  # Italian, but also a French verb and "EST. 1952" on a sign
            return bool(re.match(r"[. /] ?[^\W\d]", rest)) and (is_capitals(text) or rest[0] == ".")
        if len(side) > _SHORT_SETTING and side.isalpha():
            marked = rest[:2] in (". ", " -", ": ", " –", " —") or rest[:1] == "/"
            timed = bool(_TIMED.search(rest) or _STARTS_WITH_TIME.match(rest.upper()))
            return is_capitals(text) or (marked and (side.isupper() or timed))
        return side.isupper() or bool(re.match(r"[.:] ?[^\W\d]", rest))
    if not text.isascii() and HAN.search(text):
        if len(text) > 40 or text[-1] in "。！？" or "：" in text:
            return bool(_HAN_HEAD.match(text) or _HAN_LABELLED.match(text)) and len(text) <= 40
        starts = _HAN_NUMBER.match(text) or _HAN_HEAD.match(text) or _HAN_LABELLED.match(text)
        return bool(starts or _HAN_TAIL.search(text))
    if label := _LABELLED.match(text):
        # "Scene 2 is over" and "Scene one. Take two!" are sentences.
        rest = text[label.end() :]
        is_title = not rest or rest.isupper() or (label["mark"] and not ends_sentence(rest))
        return text[0].isupper() and bool(is_title)
    return bool(_SHOT_THEN_SLUG.match(text) or (text.isupper() and _SETTING_LAST.search(text)))


def is_scene_label(text: str) -> bool:
    """Whether a heading numbers its scene in words, as "SCENE 2" does, and has no INT. or EXT."""
    return bool(_LABELLED.match(text) or _HAN_LABELLED.match(text)) and not has_setting(text)


def has_setting(text: str) -> bool:
    return bool(parse_heading(text).setting)


def is_act(text: str) -> bool:
    """Whether a line opens or closes an act of a television script."""
    return len(text) < 30 and text[0].isupper() and bool(_ACT.fullmatch(text))


def field_of(text: str) -> Field | None:
    """A line such as "Location: Shed", which looks like a speech and is none."""
    if (":" not in text and "：" not in text) or not (found := _FIELD.match(text)):
        return None
    return Field(bool(found["place"]), bool(found["action"]), found["value"])


def names_a_place(text: str) -> bool:
    """Whether a line in capitals is only a place: "BACK IN THE SHED" or "MIA'S KITCHEN"."""
    return says_where(text) or bool(_PLACE.fullmatch(text.rstrip(" ,:-–—")))


def says_where(text: str) -> bool:
    """Whether a line in capitals is like "AT THE DOOR", which is the subject of no sentence."""
    return bool(_ELSEWHERE.fullmatch(text.rstrip(" ,:-–—")))


def is_numbered(text: str) -> bool:
    return bool(_NUMBERED.match(text))


def names_a_time(text: str) -> bool:
    """Whether a line in capitals ends as headings do: "KITCHEN - NIGHT"."""
    time = _TIMED.search(text)
    return time is not None and time.start() > 1 and text[time.start()] not in ",."


def moves_in_time(text: str) -> bool:
    """Whether a line in capitals is like "MINUTES LATER" or "THE HARBOUR. NIGHT."."""
    return bool(_ONLY_TIME.fullmatch(text)) and not text.endswith("..")


def without_scene_numbers(heading: str, numbered: bool = False) -> str:
    """Unless a script's scenes are `numbered`, "221 BAKER STREET" keeps its number."""
    if HAN.search(heading) and (number := _HAN_NUMBER.match(heading)):
        return heading[number.end() :] or heading
    if (label := _LABELLED.match(heading)) and (
        _SLUG.match(heading) or _SETTING_LAST.search(heading)
    ):
        return heading[label.end() :].lstrip(" -–—")
    if number := _NUMBERED.match(heading):
        rest = heading[number.end() :].removesuffix(" " + number[1]).strip()
        is_marked = number[0].rstrip()[-1] in ".):-–—" or heading.endswith(" " + number[1])
        if rest and (numbered or is_marked or _SLUG.match(rest) or _SETTING_LAST.search(rest)):
            return rest
    return heading


def parse_heading(text: str) -> Heading:
    text = without_scene_numbers(text)[:300]
    if HAN.search(text) and not _SLUG.match(text):
        return _parse_han_heading(text)
    setting = ""
    if slug := _SLUG.match(text):
        setting, text = _setting_of(slug[1]), text[slug.end() :]
        if not _TIMED.search(text, 4) and (first := _STARTS_WITH_TIME.match(text)):
            return Heading(setting, text[first.end() :].strip(" .,:-–—"), first[1])
    elif last := _SETTING_LAST.search(text):
        place = text[: last.start()].strip(" .,:-–—")
        return Heading(_setting_of(last[1] or last[4]), place, last[2] or last[3] or "")
    elif label := _LABELLED.match(text):
        text = text[label.end() :]
    time = _TIMED.search(text) or _ENDS_IN_TIME.search(text)
    place = text[: time.start()] if time else text
    return Heading(setting, place.strip(" .,:-–—"), time[1].upper() if time else "")


def is_transition(text: str) -> bool:
    text = text.lstrip("- ") if len(text) < 90 and text.startswith(("---", "- ")) else text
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
    return text.rstrip("\"'”’)]」』）»«“ ").endswith(_STOPS)


def _parse_han_heading(text: str) -> Heading:
    if head := _HAN_HEAD.match(text):
        side, place, time = head["side"], head["place"], head["time"] or ""
    elif tail := _HAN_TAIL.search(text):
        side, time = tail["side"] or tail["side_first"], tail["time"] or tail["time_last"]
        place = text[: tail.start()] or text[tail.end() :]
    else:
        return Heading("", text.strip(), "")
    return Heading(_setting("内" in side or "內" in side, "外" in side), place.strip(), time)


def _setting_of(sides: str) -> str:
    return _setting(*(bool(re.search(side, sides, re.I)) for side in (_INSIDE, _OUTSIDE)))


def _setting(inside: bool, outside: bool) -> str:
    return "both" if inside == outside else "interior" if inside else "exterior"
