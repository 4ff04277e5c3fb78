"""Each character's gender, from titles and first names, and then from the script's pronouns."""

import math
from collections import defaultdict

from extraction.characters import lexicon
from extraction.characters.cast import Cast
from extraction.characters.first_names import usual_gender
from extraction.characters.lexicon import FEMALE, MALE
from extraction.characters.merging import bare, is_description, stated_gender
from extraction.characters.text import key_of

STATED, USUAL = 8.0, 2.5  # the log odds that a title and a first name give
SLIP = 0.002  # writers mistype "his" for "hits", and some characters are in disguise
DOUBT = 0.1  # so that one pronoun never outweighs a first name


class Genders:
    """Beliefs are the log odds of being male. Each pass over the script learns them anew."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._priors: dict[str, float] = {}
        self._learnt: dict[str, float] = {}
        self._learning: dict[str, float] = defaultdict(float)

    def chance(self, name: str, gender: str | None) -> float:
        if gender is None:
            return 1
        odds = max(-20, min(self._prior(name) + self._learnt.get(name, 0), 20))
        male = SLIP + (1 - 2 * SLIP) / (1 + math.exp(-odds))
        return male if gender == MALE else 1 - male

    def likeliest(self, name: str) -> str:
        return MALE if self.chance(name, MALE) >= 0.5 else FEMALE

    def observe(self, name: str, gender: str | None, own: float, others: float) -> None:
        """Take in a pronoun: `own` is its chance of meaning `name`, were the gender right."""
        ratio = math.log((own + others + DOUBT) / (others + DOUBT))
        self._learning[name] += ratio if gender == MALE else -ratio

    def end_pass(self) -> None:
        self._learnt, self._learning = self._learning, defaultdict(float)

    def _prior(self, name: str) -> float:
        if name not in self._priors:
            character = self._cast.characters.get(name)
            keys = [key_of(form) for form in character.forms] if character else [key_of(name)]
            stated = [stated_gender(key) for key in keys if key]
            usual = [usual_gender(bare(key)) for key in keys if key and not is_description(key)]
            found = [(g, STATED) for g in stated if g] or [(g, USUAL) for g in usual if g]
            gender, odds = found[0] if found else (lexicon.MALE, 0.7)  # most parts are men's
            self._priors[name] = odds if gender == MALE else -odds
        return self._priors[name]
