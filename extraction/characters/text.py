"""A script as the resolver reads it: passages of words, in order."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import regex

from extraction.characters import lexicon
from extraction.screenplay.conventions import speaker
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.sentences import cut_sentences

Key = tuple[str, ...]  # a name's words, in capitals

_LETTERS = r"[\w--\p{Han}]+"
_CLITIC = r"['’](?i:s|d|ll|re|ve)\b"
_TOKEN = regex.compile(
    rf"[他她][们們]|[两二俩兩]人|其他|吉他|{_CLITIC}|{_LETTERS}(?:(?!{_CLITIC})['’-]{_LETTERS})*"
    r"|--+|\.\.+|[^\s#*]",
    regex.V1,
)
_TOGETHER = regex.compile(r" ?[&/、] ?| AND ")  # one cue for several people
_VOICE = regex.compile(r"['’]S? (?:VOICE|THOUGHTS)$|^VOICE OF | (?:ON|OVER) (?:TV|PHONE|RADIO)$")
_OFF_SCREEN = regex.compile(r"\bV\.? ?O\b|\bO\.? ?S\b|VOICE|\((?:ON|OVER) |画外|旁白", regex.I)


class Element(Protocol):
    """A paragraph of a script. `Paragraph` is one."""

    @property
    def kind(self) -> str: ...
    @property
    def scene(self) -> int: ...
    @property
    def text(self) -> str: ...


class PlainElement(NamedTuple):
    """No more than the resolver needs, to be hashed or sent to another process."""

    kind: str
    scene: int
    text: str


class Word(NamedTuple):
    key: str  # in capitals
    text: str
    start: int
    end: int

    @property
    def capitalised(self) -> bool:
        return not self.text.islower()


class Passage(NamedTuple):
    """One sentence of action, or the whole of any other element."""

    element: int
    kind: str
    scene: int
    words: list[Word]
    speakers: tuple[str, ...] = ()  # of a cue
    off_screen: bool = False


def normal(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).upper().split())


def words_of(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """Words and punctuation, without the full stops of titles and initials."""
    words: list[Word] = []
    for found in _TOKEN.finditer(text, start, end):
        word = found[0]
        if word == "." and words and _is_shortened(words[-1].key):
            continue
        key = word if word.isascii() else unicodedata.normalize("NFC", word).replace("’", "'")
        words.append(tuple.__new__(Word, (key.upper(), word, *found.span())))
    return words


@lru_cache(4096)
def key_of(name: str) -> Key:
    """The same for "Mr. Perry" and "MR PERRY", and for "The Dude" and "DUDE"."""
    words = tuple(word.key for word in words_of(name) if word.key not in '."“”')
    return words[1:] if len(words) > 1 and words[0] in ("THE", "A", "AN") else words


def passages_of(elements: Sequence[Element]) -> Iterator[Passage]:
    for index, element in enumerate(elements):
        kind, scene, text = element.kind, element.scene, element.text
        if kind == Kind.ACTION:
            for span in cut_sentences(text):
                yield Passage(index, kind, scene, words_of(text, *span))
        elif kind == Kind.CUE:
            yield Passage(index, kind, scene, [], _speakers(text), bool(_OFF_SCREEN.search(text)))
        elif kind in (Kind.HEADING, Kind.PARENTHETICAL, Kind.DIALOGUE):
            yield Passage(index, kind, scene, words_of(text))


def _is_shortened(word: str) -> bool:
    return word in lexicon.SHORT_TITLES or (len(word) == 1 and word.isupper())


@lru_cache(1024)
def _speakers(cue: str) -> tuple[str, ...]:
    names = (_VOICE.sub("", name) for name in _TOGETHER.split(normal(speaker(cue) or "")))
    return tuple(
        name
        for name in names
        if (key := key_of(name))
        and "".join(key) not in lexicon.NOT_NAMES
        and key[-1] not in ("VOICE", "VOICES")
        and not lexicon.is_group(key[-1])
    )
