"""Read a script's mentions in order, and choose who each one is by salience and gender.

The method is that of Lappin and Leass (1994): each mention raises its character's salience,
which fades with every sentence. Gender is learnt from the script's own pronouns, over passes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.characters import lexicon
from extraction.characters.cast import Cast
from extraction.characters.mentions import Form, Mention, Part

PASSES = 3
REMEMBERED = 12  # the most recent characters, which keeps the time linear
STRANGER = "?"  # begins the name of someone who is described once and is not in the cast


class Link(NamedTuple):
    characters: tuple[str, ...] = ()  # none: it is nobody in the cast, or too unsure to say
    confidence: float = 0.0


@dataclass(frozen=True)
class Settings:
    # The salience that a mention adds, where the subject that opens a sentence adds 1.
    later_subject: float = 0.7
    object: float = 0.3
    possessor: float = 0.3
    speaker: float = 0.5
    aside: float = 0.1
    # The share of salience that is left after a sentence or speech, a paragraph, and a scene.
    sentence_fade: float = 0.4
    paragraph_fade: float = 0.7
    scene_fade: float = 0.2
    # Factors on a candidate's score.
    own_subject: float = 3.0  # "Mia drops her bag"
    bound: float = 0.02  # "Mia hits her"
    bound_nearby: float = 0.5  # "Mia shuts the door behind her"
    watched: float = 0.3  # "Mia watches as she runs"
    named_later: float = 0.2  # "She hits Mia"
    speaks_next: float = 1.5
    present: float = 0.01  # the salience of anyone who is in the scene, however long ago


class Ranker:
    def __init__(self, mentions: Sequence[Mention], cast: Cast, settings: Settings) -> None:
        self.mentions, self.cast, self.settings = mentions, cast, settings
        self.present: dict[int, Counter[str]] = defaultdict(Counter)  # by scene
        self.sentences: dict[int, list[Mention]] = defaultdict(list)  # by step
        self.speakers: dict[int, str] = {}  # by step
        for mention in mentions:
            self.sentences[mention.step].append(mention)
            if mention.form in (Form.NAME, Form.SPEAKER) and len(mention.candidates) == 1:
                self.present[mention.scene][mention.candidates[0]] += 1
            if mention.form is Form.SPEAKER:
                self.speakers[mention.step] = mention.candidates[0]
        self.leads = {s: dict(seen.most_common(REMEMBERED)) for s, seen in self.present.items()}
        self.genders = {name: c.gender for name, c in cast.characters.items() if c.gender}
        self.pronouns: dict[str, dict[str | None, float]] = {}
        self.links: dict[Mention, Link] = {}
        self.salience: dict[str, float] = {}

    def run(self) -> dict[Mention, Link]:
        for _ in range(PASSES):
            self._read()
            self._learn_genders()
        return self.links

    def _read(self) -> None:
        self.links, self.salience = {}, {}
        self.group: Mention | None = None
        last = None
        for mention in self.mentions:
            if last and mention.step != last.step:
                self._fade(last, mention)
            link = self.links[mention] = self._choose(mention)
            if mention.form is Form.GROUP or mention.joined_to or mention.form is Form.THEY:
                self.group = mention
            if len(link.characters) == 1:
                self._raise(link.characters[0], self._weight(mention))
            last = mention

    def _fade(self, last: Mention, mention: Mention) -> None:
        settings = self.settings
        # Sentences with nobody in them hardly change who is in mind.
        left = settings.sentence_fade * 0.9 ** min(mention.step - last.step - 1, 9)
        left *= settings.paragraph_fade if mention.element != last.element else 1
        left *= settings.scene_fade if mention.scene != last.scene else 1
        self.salience = {name: value * left for name, value in self.salience.items()}

    def _raise(self, name: str, weight: float) -> None:
        self.salience[name] = self.salience.pop(name, 0) + weight
        if len(self.salience) > REMEMBERED:
            del self.salience[next(iter(self.salience))]

    def _weight(self, mention: Mention) -> float:
        settings = self.settings
        if mention.form is Form.SPEAKER:
            return settings.speaker
        if mention.part is Part.SUBJECT:
            return 1 if mention.opens else settings.later_subject
        if mention.part is Part.POSSESSOR:
            return settings.later_subject if mention.opens else settings.possessor
        return settings.object if mention.part is Part.OBJECT else settings.aside

    def _choose(self, mention: Mention) -> Link:
        match mention.form:
            case Form.PRONOUN:
                return _best(self._pronoun_scores(mention))
            case Form.THEY:
                return self._they(mention)
            case Form.GROUP:
                return Link()
            case Form.DESCRIPTION | Form.RELATIVE:
                return self._described(mention)
        if len(mention.candidates) == 1:
            return Link(mention.candidates, 0.98)
        return _best({name: self._nearness(name, mention) for name in mention.candidates})

    def _nearness(self, name: str, mention: Mention) -> float:
        here = self.settings.present if name in self.present[mention.scene] else 1e-4
        return self.salience.get(name, 0) + here

    def _in_mind(self, mention: Mention) -> dict[str, float]:
        """Everyone who is recent or in the scene, scored by salience and gender."""
        names = dict.fromkeys((*self.salience, *self.leads.get(mention.scene, ())))
        return {n: self._nearness(n, mention) * self._fit(n, mention.gender) for n in names}

    def _who(self, mention: Mention | None) -> tuple[str, ...]:
        return self.links[mention].characters if mention in self.links else ()

    def _pronoun_scores(self, mention: Mention) -> dict[str, float]:
        settings, scores = self.settings, self._in_mind(mention)

        def scale(names: Iterable[str], factor: float) -> None:
            for name in scores.keys() & names:
                scores[name] *= factor

        subject = self._who(mention.subject)
        if mention.word.endswith("SELF"):
            scale(subject, 20)
        elif mention.part is Part.OBJECT:
            nearby = mention.before in lexicon.NEARBY
            scale(subject, settings.bound_nearby if nearby else settings.bound)
        elif mention.part is Part.POSSESSOR:
            scale(subject, settings.own_subject)
        elif mention.subject and mention.subject.after in _WATCHING:
            scale(subject, settings.watched)
        if mention.before not in lexicon.SUBORDINATORS or mention.subject:
            later = (m for m in self.sentences[mention.step][:20] if m.start > mention.start)
            named = [m.candidates[0] for m in later if m.form is Form.NAME]
            if mention.part is Part.SUBJECT or mention.subject:
                scale(named, settings.named_later)
            else:  # "On his way out, Rex waves"
                for name in named[:1]:
                    scores[name] = scores.get(name, 0) + self._fit(name, mention.gender)
        if mention.part is Part.SUBJECT and mention.step + 1 in self.speakers:
            scale([self.speakers[mention.step + 1]], settings.speaks_next)
        return scores

    def _described(self, mention: Mention) -> Link:
        scores = {name: self._nearness(name, mention) for name in mention.candidates}
        if scores:
            return _best(scores)
        name = STRANGER + mention.word
        if mention.gender:
            self.genders[name] = mention.gender
        return Link((name,), 0.5)

    def _they(self, mention: Mention) -> Link:
        group = self.group
        if group and group.scene == mention.scene and mention.step - group.step <= 2:
            if group.form is Form.THEY or group.form is Form.GROUP:
                return self.links[group]
            names: list[str] = []
            while group and len(names) < REMEMBERED:
                names, group = [*self._who(group), *names], group.joined_to
            return Link(tuple(dict.fromkeys(names)), 0.85)
        here = {n: v for n, v in self.salience.items() if n in self.present[mention.scene]}
        if mention.part is Part.OBJECT:
            here = {n: v for n, v in here.items() if n not in self._who(mention.subject)}
        if len(here) < 2:
            return Link()
        pair = sorted(here, key=here.__getitem__, reverse=True)[:2]
        return Link(tuple(pair), 0.75 if len(here) == 2 else 0.35)

    def _fit(self, name: str, gender: str | None) -> float:
        """The chance that a character has this gender."""
        if gender is None:
            return 1
        if name in self.genders:
            return 1 if self.genders[name] == gender else 0.001
        seen = self.pronouns.get(name, {})
        ours, all_seen = seen.get(gender, 0), sum(seen.values())
        odds = ((ours + 0.5) / (all_seen - ours + 0.5)) ** 3
        return max(odds / (1 + odds), 0.001)

    def _learn_genders(self) -> None:
        self.pronouns = defaultdict(lambda: defaultdict(float))
        for mention, link in self.links.items():
            if mention.form is Form.PRONOUN and link.characters:
                # "Mia drops her bag" says much more than "Rex hits her" does.
                own = (
                    mention.part is not Part.OBJECT
                    and self._who(mention.subject) == link.characters
                )
                weight = link.confidence * (1 if own else 0.3)
                self.pronouns[link.characters[0]][mention.gender] += weight


_WATCHING = ("WATCHES", "SEES", "LOOKS", "STARES", "HEARS", "LISTENS", "NOTICES")


def _best(scores: dict[str, float]) -> Link:
    if not scores:
        return Link()
    name = max(scores, key=scores.__getitem__)
    return Link((name,), 0.97 * scores[name] / (math.fsum(scores.values()) + 1e-4))
