"""Who "the old man" or "her father" is."""

from collections import Counter, defaultdict

from extraction.characters import lexicon
from extraction.characters.cast import Cast
from extraction.characters.discourse import Discourse
from extraction.characters.gender import Genders
from extraction.characters.mentions import Form, Mention, Part

STRANGER = "? "  # begins the name of someone who is described and is not in the cast
REVEALED_WITHIN = 4  # sentences between "A woman enters" and "This is MIA"


class Descriptions:
    """It learns over passes which words the script uses for whom."""

    def __init__(self, cast: Cast, discourse: Discourse, genders: Genders, stranger: float) -> None:
        self.cast, self.discourse, self.genders, self.stranger = cast, discourse, genders, stranger
        self._unmasked: dict[tuple[int, str], str] = {}  # by scene and description
        self._called: dict[str, Counter[str]] = defaultdict(Counter)  # by noun
        self._calling: dict[str, Counter[str]] = defaultdict(Counter)
        self._usual: dict[str, str] = {}
        self._last: dict[str, tuple[Mention, str]] = {}  # by noun

    def end_pass(self) -> None:
        self._called, self._calling, self._last = self._calling, defaultdict(Counter), {}
        self._usual = {}
        for noun, seen in self._called.items():
            name, times = seen.most_common(1)[0]
            if times >= 5 and times >= 0.7 * seen.total():
                self._usual[noun] = name

    def unmasked(self, name: str, mention: Mention) -> str:
        """The named character whom a cue or description turns out to be."""
        if found := self._unmasked.get((mention.scene, name)):
            return found
        usual = self._usual.get(lexicon.plain_noun(name.removeprefix(STRANGER)))
        is_kin = name.removeprefix(STRANGER) in lexicon.RELATIVES and mention.owner is None
        return usual if usual and is_kin and not mention.is_new else name

    def reveal(self, mention: Mention, name: str) -> None:
        """Take in "This is MIA"."""
        for other, trace in reversed(self.discourse.traces.items()):
            last = trace.last
            is_near = last.scene == mention.scene and mention.step - last.step <= REVEALED_WITHIN
            fits = self.genders.chance(name, self.genders.likeliest(other)) > 0.2
            if is_near and fits and not self.cast.is_named(other):
                self._unmasked[mention.scene, other] = name
                return

    def scores(self, mention: Mention) -> dict[str, float]:
        noun = lexicon.plain_noun(mention.word)
        scores = self._scores(mention, noun)
        name = max(scores, key=scores.__getitem__)
        if self.cast.is_named(name):
            self._calling[noun][name] += 3 if mention.same_as else 1
        self._last[noun] = mention, name
        return scores

    def _scores(self, mention: Mention, noun: str) -> dict[str, float]:
        discourse, stranger = self.discourse, STRANGER + mention.word
        if mention.same_as and (name := mention.same_as.name):
            return {name: 1}
        listed = {name: discourse.nearness(name, mention) for name in mention.candidates}
        here = {n: score for n, score in listed.items() if n in discourse.present[mention.scene]}
        last, meant = self._last.get(noun, (None, ""))
        if (
            last
            and not mention.is_new
            and _goes_on(last, mention)
            and self._is_free(meant, mention)
        ):
            here[meant] = 2 * discourse.nearness(meant, mention)
        if here:
            return {self.unmasked(name, mention): score for name, score in here.items()}
        # Of several guards elsewhere in the film, none is this one. The plain GUARD may be.
        plain = self.cast.find(mention.word)
        is_anyone = mention.word in lexicon.GENERAL_NOUNS or mention.form is Form.RELATIVE
        if not plain and len(listed) == 1 and not is_anyone and not mention.is_new:
            plain = next(iter(listed))
        if mention.form is Form.RELATIVE and mention.word in lexicon.RELATIVES:
            plain = None
        scores = {self.unmasked(plain or stranger, mention): self.stranger}
        if mention.is_new:
            return scores
        called = self._called.get(noun, Counter())
        for name in discourse.in_mind(mention):
            if name in self.cast.characters and self._is_free(name, mention):
                habit = called[name] / (called.total() + 2)
                fit = self._suits(name, mention) * (0.3 + 4 * habit) + (name in listed)
                near = discourse.nearness(name, mention) ** 0.5
                scores[name] = scores.get(name, 0) + fit * near
        return scores

    def _suits(self, name: str, mention: Mention) -> float:
        character, word = self.cast.characters[name], mention.word
        if any(word in form.split() for form in character.forms):  # "the sheriff", SHERIFF BELL
            return 3
        if word not in lexicon.GENERAL_NOUNS and word not in lexicon.RELATIVES:
            return 0.3 if name in self._called.get(word, ()) else 0
        if mention.form is Form.RELATIVE and word not in lexicon.RELATIVES:  # "his man"
            return 0
        is_child = self.cast.is_child(name)
        if word in (lexicon.ADULTS if is_child else () if is_child is None else lexicon.CHILDREN):
            return 0.05
        return self.genders.chance(name, mention.gender) * (1 if mention.gender else 0.3)

    def _is_free(self, name: str, mention: Mention) -> bool:
        """False for whoever else is in the clause: in "Mia hits the girl", she is not Mia."""
        discourse = self.discourse
        if mention.owner and name in discourse.who.get(mention.owner, ()):
            return False
        if mention.part is not Part.SUBJECT and name in discourse.subject_of(mention):
            return False
        return all(m.name != name for m in discourse.ahead() if m.step == mention.step)


def _goes_on(last: Mention, mention: Mention) -> bool:
    if last.owner and mention.owner and last.step < mention.step - 3:
        return False  # it may be someone else's father
    return last.scene == mention.scene or mention.step - last.step < 12
