"""Read a script's mentions in order, and choose who each one is.

A pronoun's candidates are ranked by a log-linear model, and then by how well their gender fits.
`benchmarks/fit_pronouns.py` fits the model's weights to unlabelled scripts.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from extraction.characters.cast import Cast
from extraction.characters.descriptions import Descriptions
from extraction.characters.discourse import REMEMBERED, Discourse, Features
from extraction.characters.gender import Genders
from extraction.characters.mentions import Form, Mention, Part
from extraction.screening.cache import BoundedCache

WEIGHTS = Path(__file__).with_name("pronoun_weights.json")
PASSES = 3


class Link(NamedTuple):
    characters: tuple[str, ...] = ()  # none: it is nobody in the cast, or too unsure to say
    confidence: float = 0.0


@cache
def fitted_weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))


@dataclass(frozen=True)
class Settings:
    # Writers avoid a pronoun that could mislead, which the fitted weights see too little of.
    salience: float = 0.3  # added to the weight of the log of a candidate's salience
    subject: float = 0.0  # added for the subject of the pronoun's sentence, or of the one before
    stranger: float = 0.15  # the score of "someone else" for a description
    weights: Mapping[str, float] = field(default_factory=fitted_weights, repr=False)


class Ranker:
    def __init__(self, mentions: Sequence[Mention], cast: Cast, settings: Settings) -> None:
        self.mentions, self.cast, self.settings = mentions, cast, settings
        self.discourse, self.genders = Discourse(mentions), Genders(cast)
        self.descriptions = Descriptions(cast, self.discourse, self.genders, settings.stranger)
        self.links: dict[Mention, Link] = {}
        self.scores: dict[Mention, dict[str, float]] = {}  # where there was a choice
        self._group: Mention | None = None
        self._standings = BoundedCache(cast.standing)

    def run(self) -> dict[Mention, Link]:
        for _ in range(PASSES):
            self.read()
        return self.links

    def read(self) -> None:
        self.links, self._group = {}, None
        self.discourse.restart()
        for index, mention in enumerate(self.mentions):
            self.discourse.move_to(index)
            link = self.links[mention] = self._choose(mention)
            if mention.form in (Form.GROUP, Form.THEY) or mention.joined_to:
                self._group = mention
            self.discourse.note(mention, link.characters)
        self.genders.end_pass()
        self.descriptions.end_pass()

    def features(self, pronoun: Mention) -> dict[str, Features]:
        """By candidate, where "" is someone who has not been mentioned."""
        names = self.discourse.in_mind(pronoun)
        found = self.discourse.features(pronoun, {n: self.genders.likeliest(n) for n in names})
        for name in names:
            found[name][1].append(self._standings[name])
        return found

    def _choose(self, mention: Mention) -> Link:
        if mention.form is Form.THEY:
            return self._they(mention)
        if mention.form is Form.GROUP:
            return Link()
        if name := mention.name:
            if mention.reveals:
                self.descriptions.reveal(mention, name)
            return Link((self.descriptions.unmasked(name, mention),), 0.98)
        if mention.form is Form.PRONOUN:
            scores = self._pronoun_scores(mention)
        elif mention.form is Form.NAME:
            scores = {name: self.discourse.nearness(name, mention) for name in mention.candidates}
        else:
            scores = self.descriptions.scores(mention)
        self.scores[mention] = scores
        name = max(scores, key=scores.__getitem__)
        ceiling = 0.97 if mention.form in (Form.PRONOUN, Form.NAME) else 0.85
        return Link((name,), ceiling * scores[name] / sum(scores.values())) if name else Link()

    def _pronoun_scores(self, mention: Mention) -> dict[str, float]:
        settings, weight, traces = self.settings, self.settings.weights.get, self.discourse.traces
        odds = {}
        for name, (values, flags) in self.features(mention).items():
            logit, trace = 0.0, traces.get(name)
            for feature, value in values:
                logit += weight(feature, 0) * value
            logit = sum(map(weight, flags, repeat(0.0)), logit)
            logit += settings.salience * math.log((trace.salience if trace else 0) + 0.05)
            if settings.subject and trace and trace.acted and mention.part is not Part.OBJECT:
                logit += settings.subject * (mention.step - trace.acted.step <= 1)
            odds[name] = math.exp(logit)
        total = sum(odds.values())
        priors = {name: own / total for name, own in odds.items()}
        scores = {n: p * self.genders.chance(n, mention.gender, mention) for n, p in priors.items()}
        explained = sum(scores.values())
        for name, trace in traces.items():
            # A run of pronouns is one piece of evidence, and may rest on our own wrong guess.
            if priors[name] > 0.05 and trace.last.form is not Form.PRONOUN:
                self.genders.observe(name, mention, priors[name], explained - scores[name])
        return scores

    def _they(self, mention: Mention) -> Link:
        group, discourse = self._group, self.discourse
        subject = discourse.subject_of(mention) if mention.word == "THEM" else ()
        if group and group.scene == mention.scene and mention.step - group.step <= 2:
            if group.form in (Form.THEY, Form.GROUP):
                link = self.links[group]
            else:
                names: list[str] = []
                while group and len(names) < REMEMBERED:
                    names, group = [*discourse.who[group], *names], group.joined_to
                link = Link(tuple(dict.fromkeys(names)), 0.85)
            return link if set(subject).isdisjoint(link.characters) else Link()
        here = [
            name
            for name, trace in reversed(discourse.traces.items())
            if trace.last.scene == mention.scene and trace.presence > 0.25 and name not in subject
        ]
        # "Them" is as often things, and in a crowded scene "they" could be anyone.
        if mention.word == "THEM" or not 2 <= len(here) <= 3:
            return Link()
        return Link(tuple(here), 0.75 if len(here) == 2 else 0.5)
