"""Each character's gender, from titles and first names, and then from the script's pronouns."""

import math
from collections import defaultdict

from extraction.characters.cast import Cast
from extraction.characters.first_names import usual_odds
from extraction.characters.lexicon import FEMALE, MALE
from extraction.characters.mentions import Mention
from extraction.characters.merging import bare, is_description, stated_gender
from extraction.characters.text import key_of
from extraction.screening.cache import BoundedCache

STATED = 8.0  # the log odds that a title gives
UNKNOWN = 0.7  # most parts are men's
SLIP = 0.002  # writers mistype "his" for "hits", and some characters are in disguise
DOUBT = 0.1  # so that one pronoun never outweighs a first name


class Genders:
    """Beliefs are the log odds of being male. Each pass over the script learns them anew."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._male = BoundedCache(self._chance_of_male)
        self._priors: dict[str, float] = {}
        self._learnt: dict[str, float] = {}
        self._learning: dict[str, float] = defaultdict(float)
        self._observed: dict[tuple[Mention | None, str], float] = {}
        self._observing: dict[tuple[Mention | None, str], float] = {}

    def chance(self, name: str, gender: str | None, judging: Mention | None = None) -> float:
        """The pronoun that is being judged is no evidence for itself."""
        if gender is None:
            return 1
        own = self._observed.get((judging, name))
        male = self._male[name] if own is None else self._chance_of_male(name, own)
        return male if gender == MALE else 1 - male

    def likeliest(self, name: str) -> str:
        return MALE if self._male[name] >= 0.5 else FEMALE

    def _chance_of_male(self, name: str, left_out: float = 0) -> float:
        odds = max(-20, min(self._prior(name) + (self._learnt.get(name, 0) - left_out), 20))
        return SLIP + (1 - 2 * SLIP) / (1 + math.exp(-odds))

    def observe(self, name: str, pronoun: Mention, own: float, others: float) -> None:
        """Take in a pronoun: `own` is its chance of meaning `name`, were the gender right."""
        ratio = math.log((own + others + DOUBT) / (others + DOUBT))
        self._observing[pronoun, name] = ratio if pronoun.gender == MALE else -ratio
        self._learning[name] += self._observing[pronoun, name]

    def end_pass(self) -> None:
        self._male.clear()
        self._learnt, self._learning = self._learning, defaultdict(float)
        self._observed, self._observing = self._observing, {}

    def _prior(self, name: str) -> float:
        if name not in self._priors:
            character = self._cast.characters.get(name)
            keys = [key_of(form) for form in character.forms] if character else [key_of(name)]
            stated = (stated_gender(key) for key in keys if key)
            odds = [STATED if gender == MALE else -STATED for gender in stated if gender]
            odds += [usual_odds(bare(key)) for key in keys if key and not is_description(key)]
            self._priors[name] = next(filter(None, odds), UNKNOWN)
        return self._priors[name]
