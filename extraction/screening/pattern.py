"""Parse the template language. Nothing in it repeats, so every match has a bounded length."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

from extraction.errors import InputError
from extraction.screening.inflection import dictionary_form
from extraction.text import check_text
from extraction.words import word_spans

MAX_PATTERN_LENGTH = 2000
MAX_PHRASE_WORDS = 30
MAX_DEPTH = 10
GAP_WORDS = 4


class Template(NamedTuple):
    type: str
    pattern: str
    id: int | None = None


@dataclass(frozen=True)
class Word:
    """A test of one word of the sentence."""

    kind: Literal["inflected", "exact", "prefix", "someone", "any"]
    text: str = ""


@dataclass(frozen=True)
class Choice:
    """One of several phrases. An empty phrase makes the choice optional."""

    phrases: tuple["Phrase", ...]


Phrase = tuple[Word | Choice, ...]


@dataclass(frozen=True)
class Pattern:
    wanted: Choice
    exceptions: Choice


_ANY = Word("any")
_GAP = (Choice(((_ANY,), ())),) * GAP_WORDS
_CLOSERS = {"(": ")", "[": "]"}
_SEPARATORS = (",", "|", ";", "\n", "or")
_EXCEPT = "but not"
_TOKEN = re.compile(
    r'"[^"\n]*"|<[^<>\s]*>|\.{2,}|\b(?:but\s+not|except)\b|[\n()\[\],|;/"<>]'
    r'|(?:[^\s()\[\],|;/"<>.]|\.(?!\.))+'
)
_PLAIN = str.maketrans("‘’‐‑“”「」、", '\'\'--"""",')
_RESERVED = frozenset({"or", "but", "not", "except"})


def fold(text: str) -> str:
    """The spelling by which words are compared: one case, one width, one kind of apostrophe."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN)


def parse(source: str) -> Pattern:
    """Parse a pattern, or raise `InputError` with a message for the person who typed it."""
    check_text(source, "The pattern", MAX_PATTERN_LENGTH)
    return _Parser(source).pattern()


def pattern_for(phrase: str) -> str:
    """A pattern that matches the phrase in any inflection: "open fire" for "Opens fire"."""
    words = [fold(word) for word in _split(phrase)]
    if all(word.isalpha() and word not in _RESERVED for word in words):
        spaced = any(len(word) > 1 or word.isascii() for word in words)
        return (" " if spaced else "").join(map(dictionary_form, words))
    return " ".join("_" if '"' in part else f'"{part}"' for part in fold(phrase).split())


class _Parser:
    def __init__(self, source: str) -> None:
        tokens = _TOKEN.findall(fold(source))
        self.tokens = [_EXCEPT if re.fullmatch(r"but\s+not|except", t) else t for t in tokens]
        self.tokens.reverse()

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def pattern(self) -> Pattern:
        wanted = self.choice(0)
        if not wanted.phrases:
            raise InputError("Write at least one word to look for, such as: shoot")
        exceptions: tuple[Phrase, ...] = ()
        while self.peek() == _EXCEPT:
            self.tokens.pop()
            if not (more := self.choice(0).phrases):
                raise InputError("Write what to leave out after 'but not'.")
            exceptions += more
        if self.tokens:
            raise InputError(f"A {self.peek()} closes a bracket that was never opened.")
        for phrase in wanted.phrases + exceptions:
            if not _names_a_word(phrase):
                raise InputError("Each alternative needs a word that is not a gap or optional.")
            if _longest(phrase) > MAX_PHRASE_WORDS:
                raise InputError(
                    f"A phrase may cover at most {MAX_PHRASE_WORDS} words, gaps included. "
                    "Put commas between alternatives."
                )
        return Pattern(wanted, Choice(exceptions))

    def choice(self, depth: int) -> Choice:
        phrases: list[Phrase] = [()]
        while self.peek() not in ("", ")", "]", _EXCEPT):
            if self.peek() in _SEPARATORS:
                self.tokens.pop()
                phrases.append(())
            else:
                phrases[-1] += self.slashed(depth)
        return Choice(tuple(filter(None, phrases)))

    def slashed(self, depth: int) -> Phrase:
        options = [self.item(depth)]
        while self.peek() == "/":
            self.tokens.pop()
            options.append(self.item(depth))
        return options[0] if len(options) == 1 else (Choice(tuple(options)),)

    def item(self, depth: int) -> Phrase:
        if self.peek() in ("", "/", ")", "]", _EXCEPT, *_SEPARATORS):
            raise InputError("A / needs a word on each side, as in: walk/run into")
        token = self.tokens.pop()
        return (self.group(token, depth + 1),) if token in _CLOSERS else _words(token)

    def group(self, opener: str, depth: int) -> Choice:
        if depth > MAX_DEPTH:
            raise InputError(f"Brackets may nest at most {MAX_DEPTH} deep.")
        inner = self.choice(depth)
        if self.peek() == _EXCEPT:
            raise InputError("'but not' goes at the end of the pattern, outside all brackets.")
        if self.peek() != _CLOSERS[opener]:
            raise InputError(f"A {opener} is not closed by a {_CLOSERS[opener]}.")
        self.tokens.pop()
        if not inner.phrases:
            raise InputError("A pair of brackets is empty.")
        return Choice((*inner.phrases, ())) if opener == "[" else inner


def _words(token: str) -> Phrase:
    if token.startswith(".."):
        return _GAP
    if token in ("_", "*"):
        return (_ANY,)
    if token == "<someone>":
        return (Word("someone"),)
    if token[0] in "<>":
        raise InputError(f"{token} is not known. The one word class is <someone>.")
    if token == '"':
        raise InputError("A quotation mark is not closed.")
    if token[0] == '"':
        if not (words := _split(token[1:-1])):
            raise InputError("A pair of quotation marks is empty.")
        return tuple(Word("exact", word) for word in words)
    stem = token.removesuffix("*")
    if odd := re.search(r"[*+?\\^{}]", stem):
        raise InputError(
            f"{odd[0]} has no meaning in {token}. Use ... for a gap, [word] for an optional word, "
            "explo* for a word's start, and quotation marks for a sign itself."
        )
    if not (words := _split(stem)):
        raise InputError(f"The pattern holds the control character {stem[0]!r}.")
    *head, last = words
    return (
        *(Word("inflected", word) for word in head),
        Word("inflected" if stem == token else "prefix", last),
    )


def _split(text: str) -> list[str]:
    return [text[start:end] for start, end in word_spans(text)]


def _names_a_word(phrase: Phrase) -> bool:
    return any(
        item != _ANY if isinstance(item, Word) else all(map(_names_a_word, item.phrases))
        for item in phrase
    )


def _longest(phrase: Phrase) -> int:
    return sum(1 if isinstance(i, Word) else max(map(_longest, i.phrases)) for i in phrase)
