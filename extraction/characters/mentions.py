"""Find the words that mean someone, and guess each one's part in its clause without a parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from extraction.characters import lexicon
from extraction.characters.cast import Cast
from extraction.characters.evidence import is_verb, phrase_start
from extraction.characters.text import Passage, Word, words_of
from extraction.screenplay.paragraphs import Kind

_REVEALING = ("THIS IS", "IT 'S", "IT IS", "HE IS", "SHE IS", "NAME IS", "WE MEET", "KNOW AS")


class Form(StrEnum):
    NAME = "NAME"
    PRONOUN = "PRONOUN"
    DESCRIPTION = "DESCRIPTION"  # "the old man"
    RELATIVE = "RELATIVE"  # "her father"
    THEY = "THEY"
    GROUP = "GROUP"  # "the guards"
    SPEAKER = "SPEAKER"


class Part(StrEnum):
    SUBJECT = "SUBJECT"
    OBJECT = "OBJECT"
    POSSESSOR = "POSSESSOR"
    ASIDE = "ASIDE"  # in a heading or a parenthetical
    SPOKEN = "SPOKEN"  # in dialogue
    VOICE = "VOICE"  # a speaker who is off screen


@dataclass(slots=True, eq=False)
class Mention:
    element: int
    scene: int
    step: int  # the sentences and speeches before it
    start: int
    end: int
    form: Form
    part: Part = Part.OBJECT
    word: str = ""  # its last, in capitals
    candidates: tuple[str, ...] = ()
    gender: str | None = None
    before: str = "."  # the word before its phrase
    after: str = "."
    opens: bool = False  # its phrase is the sentence's first
    is_new: bool = False  # "a man"
    owner: "Mention | None" = None  # "her" in "her father"
    joined_to: "Mention | None" = None  # "Mia" in "Mia and Rex"
    is_plural: bool = False  # it is one of several that are joined
    subject: "Mention | None" = None  # the nearest one before it in its sentence
    position: int = 0  # of its last word in the sentence
    verb: str = ""  # the nearest one before it
    link_word: str = ""  # the last word since the mention before that may begin a clause
    same_as: "Mention | None" = None  # "Mia" for "nurse" in "the nurse, Mia,"
    reveals: bool = False  # "This is Mia"
    name: str = ""  # whom it names outright


def find_mentions(passages: Sequence[Passage], cast: Cast) -> list[Mention]:
    mentions: list[Mention] = []
    step = 0
    for passage in passages:
        step += passage.kind in (Kind.ACTION, Kind.CUE)
        for name in filter(None, map(cast.find, passage.speakers)):
            place = passage.element, passage.scene, step, 0, 0
            part = Part.VOICE if passage.off_screen else Part.SUBJECT
            mentions.append(Mention(*place, Form.SPEAKER, part, name=name))
        if passage.kind == Kind.ACTION:
            mentions += _Sentence(passage, step, cast).mentions()
            continue
        for _, _, mention in _Sentence(passage, step, cast).scan():
            if mention.name:
                mention.part = Part.SPOKEN if passage.kind == Kind.DIALOGUE else Part.ASIDE
                mentions.append(mention)
    return mentions


def names_in(text: str, cast: Cast) -> tuple[str, ...]:
    """The characters whom a few words name outright. "Mia's gun" is not Mia."""
    found = _Sentence(Passage(0, Kind.ACTION, 0, words_of(text)), 0, cast).mentions()
    sure = (m for m in found if len(m.candidates) == 1 and m.part is not Part.POSSESSOR)
    return tuple(dict.fromkeys(mention.candidates[0] for mention in sure))


class _Sentence:
    def __init__(self, passage: Passage, step: int, cast: Cast) -> None:
        self.passage, self.step, self.cast = passage, step, cast
        self.words: list[Word] = passage.words
        self.keys = [*(word.key for word in self.words), ".", ".", "."]  # so [-1] is "." too

    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        ends: dict[int, Mention] = {}
        subject = None
        for start, end, mention in self.scan():
            keys = self.keys
            first = start
            if mention.form not in (Form.PRONOUN, Form.THEY):
                first = phrase_start(self.words, start)
                if keys[first - 1] in lexicon.POSSESSIVES:
                    mention.owner = ends.get(first) or ends.get(first - 1)
                if keys[first - 1] in lexicon.DETERMINERS or keys[first - 1] in lexicon.POSSESSIVES:
                    first -= 1
                    mention.is_new = keys[first] in lexicon.INDEFINITE
            if mention.form is Form.NAME and mention.owner and first < start - 1:
                first, mention.owner = start, None  # "In her hand Mia holds"
            owner = mention.owner
            mention.before = owner.before if owner else keys[first - 1]
            mention.after = keys[end]
            mention.opens = owner.opens if owner else not found and self._opens(first)
            if owner and mention.form is Form.DESCRIPTION:
                mention.form = Form.RELATIVE
            mention.part = self._part(mention, end)
            self._join(mention, ends.get(first - 1) or ends.get(first - 2), first, end)
            mention.subject, mention.position = subject, end - 1
            self._describe_clause(mention, found[-1] if found else None, first)
            if mention.part is Part.SUBJECT:
                subject = mention
            found.append(mention)
            ends[end] = mention
        return found

    def scan(self) -> Iterator[tuple[int, int, Mention]]:
        start = 0
        while start < len(self.words):
            end, form, candidates = self._match(start)
            if form:
                word, passage = self.keys[end - 1], self.passage
                span = self.words[start].start, self.words[end - 1].end
                mention = Mention(passage.element, passage.scene, self.step, *span, form)
                mention.word, mention.candidates = word, candidates
                if form is Form.NAME and len(candidates) == 1:
                    mention.name = candidates[0]
                elif form is not Form.NAME:
                    mention.gender = lexicon.PRONOUNS.get(word) or lexicon.gender_of(word)
                yield start, end, mention
            start = end

    def _match(self, start: int) -> tuple[int, Form | None, tuple[str, ...]]:
        keys, cast, word = self.keys, self.cast, self.keys[start]
        if word in lexicon.PRONOUNS:
            return start + 1, Form.PRONOUN, ()
        if word in lexicon.GROUP_PRONOUNS:
            return start + 1, Form.THEY, ()
        for end in range(min(start + cast.longest.get(word, 0), len(self.words)), start, -1):
            key = tuple(keys[start:end])
            if not (candidates := cast.meanings(key)) or self._is_title(end - 1):
                continue
            if cast.is_typed(key) or (len(key) > 1 and cast.is_common(key)):
                return end, Form.NAME, candidates
            if cast.is_common(key):
                return end, Form.DESCRIPTION, candidates
            if self.words[end - 1].capitalised:
                return end, Form.NAME, candidates
            if keys[start - 1] == "THE" and is_verb(keys[end]):  # a cue such as SCALPER
                return end, Form.NAME, candidates
        if self.words[start].capitalised and (meant := cast.misspelt(word)):
            return start + 1, Form.NAME, meant
        if lexicon.is_person(word) and not self._is_title(start):
            return start + 1, Form.DESCRIPTION, ()
        return start + 1, Form.GROUP if lexicon.is_group(word) else None, ()

    def _describe_clause(self, mention: Mention, last: Mention | None, first: int) -> None:
        keys = self.keys
        earlier = keys[max(first - 12, 0) : first][::-1]
        mention.verb = next((key for key in earlier if is_verb(key) or key.endswith("ING")), "")
        since = earlier[: max(first - mention.subject.position - 1, 0)] if mention.subject else ()
        mention.link_word = next(filter(None, map(_link_word, since)), "")
        if mention.name and self.cast.is_named(mention.name):
            opening = " ".join(keys[max(first - 2, 0) : first])
            mention.reveals = opening in _REVEALING and mention.after != "'S"
        if last and not mention.joined_to and not last.is_plural and mention.after != "'S":
            self._appose(last, mention, keys[last.position + 1 : first])

    def _appose(self, last: Mention, mention: Mention, between: list[str]) -> None:
        """Note "the nurse, Mia," "his wife Mia" and "Mia, 30, a tall woman"."""
        marks = [key for key in between if not key[0].isdigit() and key not in "()"]
        described = (Form.DESCRIPTION, Form.RELATIVE)
        if last.form in described and mention.name and self.cast.is_named(mention.name):
            is_set_off = marks in ([","], ["--"], ["-"], [":"]) and not is_verb(mention.after)
            if is_set_off or not marks:
                last.same_as, mention.part, mention.opens = mention, last.part, last.opens
        elif last.name and mention.form in described and not is_verb(mention.after):
            says_what = marks[-1:] == ["IS"] and len(marks) < 4
            if says_what or (between and set(marks) <= {",", "--"} and self._is_shouted(last)):
                mention.same_as, mention.part, mention.opens = last, last.part, last.opens

    def _is_shouted(self, mention: Mention) -> bool:
        """Scripts introduce a character in capitals."""
        return self.words[mention.position].text.isupper()

    def _is_title(self, index: int) -> bool:
        """Whether a noun only describes the next word, as in "Agent Ames" or "baby girl"."""
        if not lexicon.is_person(self.keys[index]) or index + 1 == len(self.words):
            return False
        after = self.words[index + 1]
        if self.keys[index] in lexicon.RELATIVES and self.keys[index - 1] in lexicon.POSSESSIVES:
            return False
        is_name = after.capitalised and bool(self.cast.meanings((after.key,)))
        return is_name or lexicon.is_person(after.key)

    def _opens(self, first: int) -> bool:
        return first < 3 and all(
            key in lexicon.ADVERBS or key in lexicon.CONJUNCTIONS or not key[0].isalpha()
            for key in self.keys[:first]
        )

    def _part(self, mention: Mention, end: int) -> Part:
        word, before, after = mention.word, mention.before, mention.after
        if word in ("HE", "SHE", "THEY"):
            return Part.SUBJECT
        if word in ("HIS", "THEIR") or after in ("'S", "的") or (after in "'’" and word[-1] == "S"):
            return Part.POSSESSOR
        if word == "HER":
            ends_phrase = after in lexicon.FUNCTION_WORDS or not after[0].isalnum()
            is_noun = after == "BACK" and before in lexicon.PREPOSITIONS
            return (
                Part.OBJECT
                if (ends_phrase or after[-2:] == "LY") and not is_noun
                else Part.POSSESSOR
            )
        if word in ("HIM", "THEM") or word.endswith(("SELF", "SELVES")):
            return Part.OBJECT
        if mention.opens:
            return Part.SUBJECT
        if not word.isupper():  # Chinese
            return Part.OBJECT if before.isalpha() else Part.SUBJECT
        if after in lexicon.ADVERBS or after.endswith("LY"):
            after = self.keys[end + 1]
        if is_verb(after) and (
            before not in lexicon.PREPOSITIONS or before in lexicon.SUBORDINATORS
        ):
            return Part.SUBJECT
        starts_clause = before in ("AS", "WHEN", "WHILE", "WHERE", "BUT", "UNTIL")
        return Part.SUBJECT if starts_clause or after == "WHO" else Part.OBJECT

    def _join(self, mention: Mention, last: Mention | None, first: int, end: int) -> None:
        """Note lists such as "Mia, Rex and Zoe"."""
        if last is None or Part.POSSESSOR in (last.part, mention.part):
            return
        between = self.keys[first - 1]
        goes_on = between == "," and self.keys[end] in (",", "AND")
        if not goes_on and between not in ("AND", "&", "和", "与", "、"):
            return
        if mention.part is Part.SUBJECT and last.part is not Part.SUBJECT:
            return  # "Mia hits Rex and Zoe screams"
        if last.after in (",", between):
            mention.joined_to, mention.part, mention.opens = last, last.part, last.opens
            mention.is_plural = last.is_plural = True


def _link_word(key: str) -> str:
    if key in lexicon.SUBORDINATORS or key in lexicon.CLAUSE_WORDS:
        return key
    return "-ING" if key.endswith("ING") else "--" if key[0] in "-.—–;:…" else ""
