"""Find who is in a script, and which forms of a name are one person."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from extraction.characters import lexicon
from extraction.characters.evidence import Evidence
from extraction.characters.text import Key

MAX_NAMESAKES = 20  # a word that more people share says nothing about who is who
MAX_FORMS = 30


def bare(key: Key) -> Key:
    """A name without the titles and ages before it."""
    while len(key) > 1 and (key[0] in lexicon.TITLES or key[0] in lexicon.AGES):
        key = key[1:]
    return key


def is_description(key: Key) -> bool:
    """Whether a form says what someone is ("OLD MAN", "GUARD 2"), rather than who."""
    return lexicon.is_person(key[-1]) or key[-1].isdigit() or "'S" in key


def stated_gender(key: Key) -> str | None:
    if key[0] in ("MALE", "FEMALE"):
        return key[0].lower()
    noun = key[-2] if len(key) > 1 and key[-1].isdigit() else key[-1]
    return lexicon.gender_of(noun) or lexicon.TITLES.get(key[0])


def one_letter_less(word: str) -> list[str]:
    """Two words that share one of these differ by one slip. Short words differ by too little."""
    if not 5 <= len(word) <= 30:
        return []
    return [word, *(word[:n] + word[n + 1 :] for n in range(1, len(word)))]


def find_people(evidence: Evidence) -> list[list[Key]]:
    """Each person's forms. The first is the one that the script uses most."""
    return _Merger(evidence).people()


class _Merger:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.forms: dict[Key, list[Key]] = {}  # the forms of one person share a list
        self.by_word: dict[str, list[Key]] = defaultdict(list)

    def people(self) -> list[list[Key]]:
        evidence = self.evidence
        for key in sorted({*evidence.speeches, *self._silent()}, key=self._order):
            self._add(key)
        self._merge_misspelt_cues()
        written = evidence.named + evidence.said
        full = [key for key in {*written, *self.forms} if len(key) > 1 and not is_description(key)]
        # Full names go first, since they show who has the surname in "Chief Gunderson".
        for key in sorted(full, key=lambda key: (len(bare(key)) == 1, self._order(key))):
            self._merge_full_name(key) if len(bare(key)) > 1 else self._merge_titled(key)
        heads = {key[-1] for key in self.forms if len(key) > 1 and key in evidence.speeches}
        for key, times in evidence.described.items():
            if times > 1 and key not in self.forms and not (len(key) == 1 and key[0] in heads):
                self._add(key)
        distinct = {id(forms): forms for forms in self.forms.values()}
        return [sorted(forms, key=self._order) for forms in distinct.values()]

    def _order(self, key: Key) -> tuple[int, int, Key]:
        return -self.evidence.speeches[key], -self.evidence.named[key], key

    def _silent(self) -> Iterable[Key]:
        evidence = self.evidence
        yield from evidence.introduced
        for key, times in evidence.named.items():
            acts = evidence.acts[key]
            if len(key) > 1 and key[0] in lexicon.TITLES:
                enough = acts > 0 or times > 1
            elif len(key) > 1:
                enough = acts > 1 or (acts > 0 and not self._is_known(key))
            else:
                enough = acts > 2 or (acts > 0 and times > 1 and evidence.titled[key[0]] > 0)
            if enough and times > 3 * evidence.things[key]:
                yield key

    def _is_known(self, key: Key) -> bool:
        return any((word,) in self.evidence.speeches for word in key)

    def _add(self, key: Key, forms: list[Key] | None = None) -> None:
        self.forms[key] = [] if forms is None else forms
        self.forms[key].append(key)
        if not is_description(key):
            for word in {bare(key)[0], key[-1]}:
                self.by_word[word].append(key)

    def _join(self, key: Key, other: Key) -> None:
        """Make two forms one person, unless the script shows them to be two."""
        ours, theirs = self.forms.get(key, [key]), self.forms[other]
        if ours is theirs or not self._may_be_one(ours, theirs):
            return
        if key not in self.forms:
            return self._add(key, theirs)
        theirs += ours
        self.forms.update(dict.fromkeys(ours, theirs))

    def _may_be_one(self, ours: list[Key], theirs: list[Key]) -> bool:
        evidence = self.evidence
        if len(ours) + len(theirs) > MAX_FORMS:
            return False
        if {self._gender(ours), self._gender(theirs)} >= {lexicon.MALE, lexicon.FEMALE}:
            return False
        surnames = [{k[-1][:3] for k in f if len(bare(k)) > 1} for f in (ours, theirs)]
        is_cued = any(len(bare(k)) > 1 and evidence.speeches[k] > 2 for k in (*ours, *theirs))
        if is_cued and all(surnames) and surnames[0].isdisjoint(surnames[1]):
            return False  # PETER PARKER is not Peter Quill
        talk = sum(evidence.exchanges[frozenset((a, b))] for a in ours for b in theirs)
        fewer = min(sum(evidence.speeches[key] for key in forms) for forms in (ours, theirs))
        return talk <= fewer // 10

    def _gender(self, forms: list[Key]) -> str | None:
        if stated := next(filter(None, map(stated_gender, forms)), None):
            return stated
        seen = sum((self.evidence.genders[key] for key in forms), Counter[str | None]())
        return next((g for g, n in seen.items() if n > 1 and n >= 0.75 * seen.total()), None)

    def _merge_misspelt_cues(self) -> None:
        usual: dict[str, Key] = {}
        for key, times in self.evidence.speeches.most_common():
            text = "".join(key)
            if len(text) < 6 or not text.isalpha() or key[0] in lexicon.TITLES:
                continue
            for near in one_letter_less(text):
                other = usual.setdefault(near, key)
                if times <= 2 and self.evidence.speeches[other] >= 5 * times:
                    self._join(key, other)

    def _namesakes(self, word: str) -> list[Key]:
        return self.by_word[word] if len(self.by_word[word]) <= MAX_NAMESAKES else []

    def _merge_full_name(self, key: Key) -> None:
        """Join "Marge Gunderson" to MARGE, and to GUNDERSON if that is nobody else."""
        name, evidence = bare(key), self.evidence
        if not name[0].isupper():
            return
        if key not in self.forms and key not in evidence.named and evidence.said[key] < 2:
            return
        # "BAD NEBULA" is another character than NEBULA, but a rare cue may be a slip.
        if evidence.speeches[key] > 2 and not all(map(self._is_part_of_names, name)):
            return
        for other in list(self._namesakes(name[0])):
            is_surname = other[0] in lexicon.TITLES and len(bare(other)) == 1
            if bare(other) in (name, name[:1], (name[0], name[-1])) and not is_surname:
                self._join(key, other)
        for other in sorted(self._namesakes(name[-1]), key=self._order):
            if other[0] == "MRS" and self._gender(self.forms.get(key, [key])) != lexicon.FEMALE:
                continue
            if bare(other) == name[-1:] and not self._has_other_first_name(other, name):
                self._join(key, other)

    def _is_part_of_names(self, word: str) -> bool:
        return word in lexicon.NAME_PARTICLES or (word.isalpha() and self.evidence.is_name(word))

    def _has_other_first_name(self, key: Key, name: Key) -> bool:
        known = [bare(form) for form in self.forms[key] if len(bare(form)) > 1]
        is_someone = name[:1] in self.forms or name in self.forms
        return is_someone and any(form[0] != name[0] for form in known)

    def _merge_titled(self, key: Key) -> None:
        """Join "Mr. Nolan" or "Young Mia" to the one person who could be meant."""
        ours = self.forms.get(key, [key])
        others = {
            id(self.forms[other]): other
            for other in sorted(self._namesakes(key[-1]), key=self._order, reverse=True)
            if self.forms[other] is not ours and self._may_be_one(ours, self.forms[other])
        }
        fitting = list(others.values())
        if key[0] == "MRS":  # she is more often his wife
            fitting = [k for k in fitting if self._gender(self.forms[k]) == lexicon.FEMALE]
        if key in self.evidence.speeches and lexicon.TITLES.get(key[0]):
            # A parent may share a surname with someone whom the cues call by a first name.
            fitting = [k for k in fitting if key[-1:] in self.forms[k]]
        if key[-1:] in fitting or len(fitting) == 1:
            self._join(key, key[-1:] if key[-1:] in fitting else fitting[0])
