"""The forms of an English word, from lemminflect's table and with no model."""

import gzip
from collections import defaultdict
from functools import cache
from importlib.metadata import distribution

# Importing lemminflect loads numpy and spaCy, which takes seconds, so we read its table alone.
_TABLE = "lemminflect/resources/infl_lu.csv.gz"
# The table leaves out the auxiliary verbs.
_BE = ("be", "am", "is", "are", "was", "were", "been", "being")
_SHORTEST_STEM = 3


def forms(word: str) -> set[str]:
    """Every form of the noun or verb that a lower-case word is a form of, the word included."""
    table = _Table.load()
    own = table.verbs.get(word)
    if own is not None:  # "wound" means to wound, and not the past of "wind"
        return {word, *own, *table.nouns.get(word, ())}
    if lemmas := table.lemmas.get(word):
        found = {word}
        for lemma in lemmas:
            found.update(table.verbs.get(lemma, ()), table.nouns.get(lemma, ()))
        return found
    if not (word.isascii() and word.isalpha()):
        return {word}
    # A guess must not land on another word: "the" does not give "thing".
    return {word} | {form for form in _regular_forms(word) if form not in table.lemmas}


def dictionary_form(word: str) -> str:
    """The plainest spelling that has the same forms: "shoot" for "shoots"."""
    table = _Table.load()
    if word in table.verbs:
        return word
    lemmas = table.lemmas.get(word, [word])
    # "leaves" is a form of the verb "leave", and only of the noun "leaf".
    return min(lemmas, key=lambda x: (word not in table.verbs.get(x, ()), x not in table.verbs))


def is_verb(word: str) -> bool:
    """Whether a lower-case word can be a form of a verb."""
    table = _Table.load()
    return any(word in table.verbs.get(lemma, ()) for lemma in table.lemmas.get(word, ()))


def _regular_forms(word: str) -> set[str]:
    stems = {word} | {word.removesuffix(end) for end in ("s", "es", "ed", "ing")}
    stems |= {stem[:-1] for stem in stems - {word} if stem[-2:] == stem[-1:] * 2}
    found = set()
    for stem in stems:
        if len(stem) >= _SHORTEST_STEM:
            bare, doubled = stem.removesuffix("e"), stem + stem[-1]
            found |= {stem, stem + "s", bare + "es", bare + "ed", bare + "ing"}
            found |= {doubled + "ed", doubled + "ing"}
    return found


class _Table:
    def __init__(self, rows: list[str]) -> None:
        self.verbs: dict[str, list[str]] = {}
        self.nouns: dict[str, list[str]] = {}
        self.lemmas: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            lemma, kind, *spellings = row.replace("/", ",").split(",")
            if kind in ("verb", "noun") and lemma.islower():
                own = [lemma, *filter(None, spellings)]
                (self.verbs if kind == "verb" else self.nouns)[lemma] = own
                for form in own:
                    self.lemmas[form].append(lemma)

    @staticmethod
    @cache
    def load() -> "_Table":
        path = str(distribution("lemminflect").locate_file(_TABLE))
        with gzip.open(path, "rt", encoding="utf-8") as file:
            return _Table([*file.read().splitlines(), "be,verb," + ",".join(_BE)])
