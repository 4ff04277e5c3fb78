"""A film's cast: what the script shows, changed by an admin's edits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from extraction.characters import lexicon
from extraction.characters.evidence import Evidence
from extraction.characters.merging import (
    MAX_NAMESAKES,
    bare,
    find_people,
    is_description,
    one_letter_less,
    stated_gender,
)
from extraction.characters.text import Key, Passage, key_of, normal
from extraction.events import MAX_CHARACTER_NAME

Edits = Mapping[str, str]
"""What a form of a name means, in an admin's words.

    {"THE CHIEF": "MARGE"}            merges two characters, or adds an alias
    {"MARGE": "MARGE GUNDERSON"}      renames a character
    {"YOUNG MIA": "YOUNG MIA"}        parts a form from its character, or adds a character
    {"RADIO": ""}                     takes a character or a form out of the cast

An edit of a character's own name moves its other forms too.
"""


@dataclass(frozen=True)
class Character:
    name: str
    forms: tuple[str, ...]  # every way in which the script or an admin writes it, in capitals
    speeches: int
    gender: str | None  # only where a title or a noun states it


class Cast:
    """`characters` is by name, with those who speak most first."""

    def __init__(self, passages: Sequence[Passage], edits: Edits) -> None:
        self._evidence = evidence = Evidence(passages)
        self._spelt = {key: seen.most_common(1)[0][0] for key, seen in evidence.spellings.items()}
        self._spelt |= {key_of(text): normal(text) for pair in edits.items() for text in pair}
        keyed = {key_of(form): key_of(meant) for form, meant in edits.items() if key_of(form)}
        people = _edited(find_people(evidence), keyed)
        self._names = {key: self._spell(name) for name, keys in people.items() for key in keys}
        self._typed = set(keyed)
        self.removed = {key for key, meant in keyed.items() if not meant}
        characters = (self._character(name, keys) for name, keys in people.items())
        self.characters = {c.name: c for c in sorted(characters, key=lambda c: -c.speeches)}
        meanings: dict[Key, dict[str, None]] = defaultdict(dict)
        for key, name in self._names.items():
            for short in self._short_forms(key):
                meanings[short][name] = None
        self._meanings = {k: tuple(v)[:MAX_NAMESAKES] for k, v in meanings.items()}
        for key, name in self._names.items():
            # "the guard" may be GUARD 2, but "Mia" is MIA.
            others = self._meanings.get(key, ()) if self.is_common(key) else ()
            self._meanings[key] = tuple(dict.fromkeys((name, *(() if key in keyed else others))))
        self.longest: dict[str, int] = defaultdict(int)  # by a form's first word, its most words
        for key in self._meanings:
            self.longest[key[0]] = max(self.longest[key[0]], len(key))
        self._named = {name for key, name in self._names.items() if not is_description(key)}
        self._ages = {self._names[k]: age for k, age in evidence.ages.items() if k in self._names}
        self._slips = {
            near: (name,)
            for key, name in self._names.items()
            if len(key) == 1 and name in self._named and evidence.named[key] >= 10
            for near in one_letter_less(key[0])
        }

    def find(self, form: str) -> str | None:
        """The name of the character who has this form."""
        return self._names.get(key_of(form))

    def meanings(self, key: Key) -> tuple[str, ...]:
        """Everyone whom these words could mean."""
        return () if key in self.removed else self._meanings.get(key, ())

    def misspelt(self, word: str) -> tuple[str, ...]:
        """The character of whose name a rare word is a slip, as "Agnier" is of ANGIER."""
        evidence = self._evidence
        if not 0 < evidence.named[word,] <= 2 or evidence.small[word] or (word,) in self.removed:
            return ()
        return next((self._slips[n] for n in one_letter_less(word) if n in self._slips), ())

    def is_named(self, name: str) -> bool:
        """Whether a character has a proper name, unlike GUARD."""
        return name in self._named

    def is_child(self, name: str) -> bool | None:
        age = self._ages.get(name)
        return None if age is None or 15 < age < 24 else age <= 15

    def standing(self, name: str) -> str:
        """How much of a person someone is. Things and animals are seldom "he" or "she"."""
        if name.split()[-1] in lexicon.CREATURES:
            return "creature"
        if (character := self.characters.get(name)) is None:
            return "stranger"
        speaks = "speaking" if character.speeches else "silent"
        return f"{speaks} {'name' if self.is_named(name) else 'description'}"

    def is_common(self, key: Key) -> bool:
        """Whether a form counts in small letters too."""
        return key in self._typed or is_description(key)

    def is_typed(self, key: Key) -> bool:
        return key in self._typed

    def _short_forms(self, key: Key) -> Iterator[Key]:
        name = bare(key)
        if is_description(key):
            nouns = [word for word in key if lexicon.is_person(word)]
            yield from [(nouns[-1],)] if nouns and "'S" not in key else ()
        elif key[0].isupper():
            yield name
            yield from ((word,) for word in (name[0], name[-1]) if self._evidence.is_name(word))
        elif len(key) == 3:  # a Chinese surname and given name
            yield from (key[1:], ("老", key[0]), ("小", key[0]))

    def _spell(self, key: Key) -> str:
        joined = (" " if key[0].isupper() or key[0].isascii() else "").join(key)
        return self._spelt.get(key, joined)[:MAX_CHARACTER_NAME]

    def _character(self, name: Key, keys: list[Key]) -> Character:
        speeches = sum(self._evidence.speeches[key] for key in keys)
        gender = next(filter(None, map(stated_gender, keys)), None)
        return Character(self._spell(name), tuple(map(self._spell, keys)), speeches, gender)


def _edited(people: list[list[Key]], edits: Mapping[Key, Key]) -> dict[Key, list[Key]]:
    """Each person's forms, by the form that is their name."""
    heads = {key: forms[0] for forms in people for key in forms}
    # A name that the admin chose takes over from the one that the script uses most.
    chosen = {heads[key]: key for key in edits.values() if key in heads and key not in edits}

    def step(key: Key) -> Key:
        if key in edits:
            return edits[key]
        head = heads.get(key, key)
        return chosen.get(head, head)

    named: dict[Key, list[Key]] = defaultdict(list)
    for key in dict.fromkeys((*heads, *edits, *filter(None, edits.values()))):
        path = [key]
        while path[-1] and (following := step(path[-1])) not in path:
            path.append(following)
        if path[-1]:
            named[min(path[path.index(following) :])].append(key)
    return named
