"""What a script's wording shows about its names: who speaks, who acts, and who talks to whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from extraction.characters import lexicon
from extraction.characters.text import Key, Passage, Word, key_of
from extraction.screenplay.conventions import is_shot
from extraction.screenplay.paragraphs import Kind

MAX_NAME_WORDS = 4
_AGE = regex.compile(r"\d\d?S?|EARLY|MID|LATE|MID-\w+|(?:TWEN|THIR|FOR|FIF|SIX|SEVEN)TIES")
_HAN_INTRODUCTION = regex.compile(r"(?:^|[，。、])(\p{Han}{2,3})[（(，](?:[男女][，,）)]|\d\d?岁)")


def is_verb(word: str) -> bool:
    """Action is in the present tense, so most verbs after a singular subject end in s."""
    if word in lexicon.FUNCTION_WORDS:
        return word in lexicon.AUXILIARIES
    return len(word) > 3 and word[-1] == "S" and word[-2] not in "SU'" and word.isalpha()


class Evidence:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.speeches: Counter[Key] = Counter()
        self.spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        self.exchanges: Counter[frozenset[Key]] = Counter()  # one speaks just after the other
        self.small: Counter[str] = Counter()  # words in small letters
        self.titled: Counter[str] = Counter()  # words with one capital, inside a sentence
        self.named: Counter[Key] = Counter()  # runs of name words in the action
        self.said: Counter[Key] = Counter()  # the same in dialogue
        self.acts: Counter[Key] = Counter()  # a name before a verb
        self.things: Counter[Key] = Counter()  # a name after "the", "a" or "in"
        self.introduced: set[Key] = set()  # a name before an age
        self.ages: dict[Key, int] = {}
        self.described: Counter[Key] = Counter()  # "the guard"; one in capitals counts twice
        self.genders: dict[Key, Counter[str | None]] = defaultdict(Counter)
        self._read_cues(passages)
        self._count_cases(passages)
        self._cue_words = {key[0] for key in self.speeches if len(key) == 1}
        self._in_cues = {word for key in self.speeches for word in key}
        for passage in passages:
            if passage.kind == Kind.ACTION:
                self._read_names(passage.words)
                self._read_descriptions(passage.words)
            elif passage.kind == Kind.DIALOGUE:
                runs = (passage.words[start:end] for start, end in self._runs(passage.words))
                self.said.update(_key(run) for run in runs if len(run) > 1)

    def is_name(self, word: str) -> bool:
        """Whether this script uses a word as a name, rather than as an ordinary word."""
        if word in lexicon.FUNCTION_WORDS or not word[0].isupper() or lexicon.is_person(word):
            return False
        if word in self._cue_words:
            return True
        return self.small[word] <= self.titled[word] // 3 and not is_shot(word)

    def _read_cues(self, passages: Sequence[Passage]) -> None:
        last: tuple[int, Key] = (-1, ())
        for passage in passages:
            for name in passage.speakers:
                key = key_of(name)
                self.speeches[key] += 1
                self.spellings[key][name] += 1
                if last[0] == passage.scene and last[1] != key:
                    self.exchanges[frozenset((key, last[1]))] += 1
                last = passage.scene, key

    def _count_cases(self, passages: Sequence[Passage]) -> None:
        for passage in passages:
            before = "."
            for word in passage.words:
                if word.text.islower():
                    self.small[word.key] += 1
                elif before.isalpha() and not word.text.isupper():
                    self.titled[word.key] += 1
                before = word.key

    def _runs(self, words: list[Word]) -> Iterator[tuple[int, int]]:
        """Stretches of capitalised name words and titles."""
        start = None
        for index, word in enumerate([*words, Word(".", ".", 0, 0)]):
            inside = word.text[0].isupper() and (
                word.key in lexicon.TITLES
                or (self.is_name(word.key) and not self._is_only_loud(words, index))
            )
            # In "Mia SLAMS it", the change of case ends the name.
            changes = start is not None and _shouts(word) != _shouts(words[index - 1])
            restarts = changes or word.key in lexicon.TITLES
            after_title = words[index - 1].key in lexicon.TITLES if index else False
            if start is not None and (not inside or (restarts and not after_title)):
                if index - start <= MAX_NAME_WORDS:
                    yield start, index
                start = None
            if inside and start is None:
                start = index

    def _is_only_loud(self, words: list[Word], index: int) -> bool:
        """Whether a word owes its capital to stress or to its place, as in "Mia TACKLING REX"."""
        key = words[index].key
        if self.titled[key] or key in self._in_cues:
            return False
        nearby = words[max(index - 3, 0) : index + 4]
        if any(w.key in lexicon.FUNCTION_WORDS and _shouts(w) for w in nearby):
            return True
        return len(key) > 5 and key.endswith(("ING", "LY", "ED"))

    def _read_names(self, words: list[Word]) -> None:
        keys = [*(word.key for word in words), ".", "."]
        runs = [(s, e) for s, e in self._runs(words) if keys[e - 1] not in lexicon.TITLES]
        for number, (start, end) in enumerate(runs):
            inside = range(start + 1, end)
            end = next((n for n in inside if _shouts(words[n]) and self._is_verb(keys[n])), end)
            key, before = _key(words[start:end]), keys[start - 1]
            self.named[key] += 1
            if before in lexicon.DETERMINERS or before in lexicon.POSSESSIVES or before == "IN":
                self.things[key] += 1
            elif keys[end] in ",(" and _AGE.fullmatch(keys[end + 1]):
                self.introduced.add(key)
                if years := regex.match(r"\d+", keys[end + 1]):
                    self.ages.setdefault(key, int(years[0]))
            elif (
                is_verb(keys[end]) and self.small[keys[end]] and before not in lexicon.PREPOSITIONS
            ):
                self.acts[key] += 1
            if number == 0:
                stop = runs[1][0] if len(runs) > 1 else len(words)
                own = (k for k in keys[end:stop] if k in ("HIS", "HER", "HIMSELF", "HERSELF"))
                if pronoun := next(own, None):
                    self.genders[key][lexicon.PRONOUNS[pronoun]] += 1
        if words and not words[0].key.isascii():
            self.introduced.update(map(tuple, _HAN_INTRODUCTION.findall("".join(keys))))

    def _is_verb(self, word: str) -> bool:
        return is_verb(word) and not self.titled[word] and word not in self._in_cues

    def _read_descriptions(self, words: list[Word]) -> None:
        for index, word in enumerate(words):
            if not lexicon.is_person(word.key) or word.key in lexicon.RELATIVES:
                continue
            after = words[index + 1] if index + 1 < len(words) else None
            if after and after.capitalised and self.is_name(after.key):
                continue
            start = phrase_start(words, index)
            if not start or words[start - 1].key not in lexicon.DETERMINERS:
                continue
            if word.capitalised and any(each.text.islower() for each in words):
                first = index - 1 if index > start and words[index - 1].capitalised else index
                self.described[_key(words[first : index + 1])] += 2
            elif word.key not in lexicon.GENERAL_NOUNS:
                self.described[(word.key,)] += 1


def phrase_start(words: Sequence[Word], head: int) -> int:
    """Where the words that describe a noun begin: at "tall" in "the tall young man"."""
    for start in range(head, max(head - 5, -1), -1):
        before = words[start - 1].key if start else "."
        if before in lexicon.DETERMINERS or before in lexicon.POSSESSIVES:
            return start
        is_pause = before == "," and 1 < head - start < 3  # "a tall, thin man"
        if before in lexicon.FUNCTION_WORDS or is_verb(before):
            break
        if not before[0].isalnum() and not is_pause:
            break
    return head


def _key(words: Sequence[Word]) -> Key:
    return tuple(word.key for word in words)


def _shouts(word: Word) -> bool:
    return len(word.text) > 1 and word.text[-2:].isupper()
