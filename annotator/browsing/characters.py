"""Who an argument names, going by the script's cues and an admin's aliases."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from django.db import transaction

from annotator.accounts.models import User
from annotator.browsing.models import Alias
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film
from annotator.projects.log import record
from extraction.errors import InputError
from extraction.screenplay.conventions import speaker
from extraction.screenplay.paragraphs import Kind
from extraction.words import word_spans

# Whom these mean changes from line to line, so they are never resolved.
PRONOUNS = frozenset(
    "I ME YOU HE HIM HIS SHE HER IT WE US THEY THEM THEIR HIMSELF HERSELF THEMSELVES "  # noqa: SIM905
    "ALL BOTH EVERYONE EVERYBODY SOMEONE SOMEBODY 我 你 他 她 它 我们 你们 他们 她们".split()
)
_POSSESSIVE = (("'", "S"), ("’", "S"), ("的",))
_TOGETHER = re.compile(r" ?[&/] ?| AND ")  # one cue for several people

Words = tuple[str, ...]


def normal(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).upper().split())


def _words(text: str) -> Words:
    text = unicodedata.normalize("NFC", text)
    return tuple(text[start:end] for start, end in word_spans(text))


class Cast:
    def __init__(self, cues: Iterable[str], aliases: Mapping[str, str]) -> None:
        self.aliases = aliases
        spoken: Counter[str] = Counter()
        for cue, times in Counter(cues).items():
            names = _TOGETHER.split(normal(speaker(cue) or ""))
            spoken.update(dict.fromkeys(filter(None, names), times))
        self.speeches: Counter[str] = Counter(dict.fromkeys(aliases.values(), 0))
        for name in spoken.keys() - PRONOUNS:
            self.speeches[aliases.get(name, name)] += spoken[name]
        self._names = {_words(name): aliases.get(name, name) for name in (*self.speeches, *aliases)}
        self._typed = set(map(_words, aliases))  # these count in small letters too
        self._longest = max(map(len, self._names), default=0)
        self._parts: dict[str, set[str]] = defaultdict(set)
        for words, character in self._names.items():
            for word in {words[0], words[-1]} - PRONOUNS:
                self._parts[word].add(character)
        self._known: dict[str, tuple[str, ...]] = {}

    def named_in(self, argument: str) -> tuple[str, ...]:
        if argument not in self._known:
            self._known[argument] = (*dict.fromkeys(self._find(_words(argument))),)
        return self._known[argument]

    def _find(self, words: Words) -> list[str]:
        """The longest names first. "Mia's gun" is not Mia, and "a will" is not Will."""
        capitals = tuple(word.upper() for word in words)
        found, start = [], 0
        while start < len(words):
            for end in range(min(len(words), start + self._longest), start, -1):
                name = capitals[start:end]
                if name in self._names and (name in self._typed or not words[end - 1].islower()):
                    if not any(capitals[end : end + len(mark)] == mark for mark in _POSSESSIVE):
                        found.append(self._names[name])
                    start = end - 1
                    break
            start += 1
        if not found and len(words) == 1 and words[0][0].isupper():
            owners = self._parts.get(capitals[0], set())  # "Ames" for CAPTAIN AMES
            found = list(owners) if len(owners) == 1 else []
        return found


def cast_of(film: Film, text: FilmText) -> Cast:
    cues = (line.text for line in text.lines if line.kind == Kind.CUE)
    return Cast(cues, dict(film.aliases.values_list("name", "character")))


def check_names(film: Film, name: str, character: str) -> None:
    """Refuse a name that the film lacks. A character who never speaks must have a capital."""
    text = FilmText(film)
    cast = cast_of(film, text)
    known = {*cast.speeches, *cast.aliases}
    for given, needs_capital in ((name, False), (character, True)):
        if normal(given) in known or normal(given) in PRONOUNS:
            continue
        sought = _words(normal(given)) or (given,)
        lines = (_words(line.text) for line in text.lines if sought[0] in normal(line.text))
        runs = (words[n : n + len(sought)] for words in lines for n in range(len(words)))
        found = (run for run in runs if tuple(map(str.upper, run)) == sought)
        if not any(not (needs_capital and run[-1].islower()) for run in found):
            close = get_close_matches(normal(given), known, n=1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise InputError(f"Nobody in this film is called “{given}”.{hint}")


@transaction.atomic
def add_alias(film: Film, name: str, character: str, *, by: User) -> None:
    """Make `name`, with any aliases of its own, mean `character`."""
    aliases = film.aliases.select_for_update()
    name, character = normal(name), normal(character)
    if pronouns := PRONOUNS & {name, character}:
        raise InputError(f"“{min(pronouns).title()}” is a pronoun, and pronouns stay unresolved.")
    if max(len(name), len(character)) > 100:
        raise InputError("A name has at most 100 characters.")
    meant = dict(aliases.values_list("name", "character")).get(character, character)
    character = character if meant == name else meant  # turning an alias round
    aliases.filter(character=name).update(character=character)
    aliases.filter(name=character).update(character=character)
    Alias.objects.update_or_create({"character": character}, film=film, name=name)
    record(film.project, "added an alias", by=by, film=film.title, name=name, character=character)


@transaction.atomic
def remove_alias(film: Film, name: str, *, by: User) -> None:
    film.aliases.get(name=normal(name)).delete()
    record(film.project, "removed an alias", by=by, film=film.title, name=normal(name))
