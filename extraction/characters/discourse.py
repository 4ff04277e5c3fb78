"""What a reader has in mind at each mention, and the features by which pronouns are ranked."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from extraction.characters.mentions import Form, Mention, Part

REMEMBERED = 8  # the most recent characters, which keeps the time linear
LOOK_AHEAD = 8  # mentions

Features = tuple[list[tuple[str, float]], list[str]]  # those with a value, and those that hold


@dataclass(slots=True)
class Trace:
    """How a character has been mentioned lately."""

    last: Mention
    salience: float  # fades within a few sentences, as in Lappin and Leass (1994)
    presence: float  # fades over a scene
    acted: Mention | None = None  # its last time as a subject


class Discourse:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.mentions = mentions
        self.present: dict[int, Counter[str]] = defaultdict(Counter)  # by scene
        for mention in mentions:
            if mention.name and mention.part not in (Part.SPOKEN, Part.VOICE):
                self.present[mention.scene][mention.name] += 1
        self._leads = {s: dict(seen.most_common(REMEMBERED)) for s, seen in self.present.items()}
        self.restart()

    def restart(self) -> None:
        self.traces: dict[str, Trace] = {}  # the most recent last
        self.who: dict[Mention, tuple[str, ...]] = {}
        self._spoken: dict[str, int] = {}  # the step at which dialogue last named someone
        self._openers: list[Mention] = []  # the first subject of each sentence
        self._index = -1

    def move_to(self, index: int) -> None:
        last, mention = self.mentions[max(self._index, 0)], self.mentions[index]
        self._index = index
        if mention.step != last.step or mention.scene != last.scene:
            # Sentences with nobody in them hardly change who is in mind.
            left = 0.45 * 0.9 ** min(mention.step - last.step - 1, 9)
            left *= 0.7 if mention.element != last.element else 1
            cut = 0.2 if mention.scene != last.scene else 1
            for trace in self.traces.values():
                trace.salience *= left * cut
                trace.presence *= 0.9 * cut

    def note(self, mention: Mention, names: tuple[str, ...]) -> None:
        self.who[mention] = names
        if mention.part is Part.SPOKEN:
            self._spoken.update(dict.fromkeys(names, mention.step))
            return
        is_subject = mention.part is Part.SUBJECT and mention.form is not Form.SPEAKER
        if is_subject and (not self._openers or self._openers[-1].step != mention.step):
            self._openers.append(mention)
        if len(names) == 1:
            trace = self.traces.pop(names[0], None) or Trace(mention, 0, 0)
            weight = _weight(mention)
            trace.last, trace.acted = mention, mention if is_subject else trace.acted
            trace.salience += weight
            trace.presence += weight
            self.traces[names[0]] = trace
            if len(self.traces) > REMEMBERED:
                del self.traces[next(iter(self.traces))]

    def in_mind(self, mention: Mention) -> list[str]:
        """Everyone who is recent, about to be named, or in the scene. The latest come first."""
        ahead = (m.name for m in self.ahead() if m.name and m.step == mention.step)
        leads = self._leads.get(mention.scene, ())
        return list(dict.fromkeys((*reversed(self.traces), *ahead, *leads)))

    def nearness(self, name: str, mention: Mention) -> float:
        trace = self.traces.get(name)
        here = 0.03 if name in self.present[mention.scene] else 1e-4
        return here + (trace.salience + 0.1 * trace.presence if trace else 0)

    def ahead(self) -> Iterator[Mention]:
        """The next mentions in this scene."""
        scene = self.mentions[self._index].scene
        following = self.mentions[self._index + 1 : self._index + 1 + LOOK_AHEAD]
        return (m for m in following if m.scene == scene and m.part is not Part.SPOKEN)

    def subject_of(self, mention: Mention) -> tuple[str, ...]:
        return self.who.get(mention.subject, ()) if mention.subject else ()

    def features(self, mention: Mention, genders: dict[str, str | None]) -> dict[str, Features]:
        """For each candidate of a pronoun. None of them reveals the pronoun's own gender."""
        case = _case(mention)
        coming = {m.name: m for m in reversed(list(self.ahead())) if m.name}
        subject = self.subject_of(mention)
        openers = [m for m in self._openers[-3:] if m.scene == mention.scene]
        ranks: dict[str | None, int] = {}
        present, found = self.present[mention.scene], {}
        in_scene, counted, salience, presence = _of_case(case)
        for rank, (name, gender) in enumerate(genders.items()):
            trace, count = self.traces.get(name), present.get(name, 0)
            flags = [in_scene] if count else []
            values = [(counted, math.log1p(count))]
            if trace:
                rivals = ranks.get(gender, 0)
                flags += _history(mention, case, trace)
                flags += _order(case, rank, rivals)
                values.append((salience, math.log(trace.salience + 0.01)))
                values.append((presence, math.log(trace.presence + 0.05)))
                ranks[gender] = rivals + 1
            else:
                flags.append(f"{case} unseen")
            if name in subject:
                flags += _own_subject(mention, case)
            elif len(subject) == 1 and genders.get(subject[0]) == gender:
                flags.append(f"{case} like the subject")
            for opener in openers:
                if name in self.who[opener]:
                    flags.append(f"{case} opened {min(mention.step - opener.step, 3)}")
            if later := coming.get(name):
                steps = min(later.step - mention.step, 3)
                flags.append(f"{case} next {steps} {_role(later.form, later.part, later.opens)}")
                if not steps and not mention.subject:
                    flags.append(f"next {later.part} after {mention.before}")
            if mention.step - self._spoken.get(name, -9) < 3:
                flags.append(f"{case} spoken of")
            found[name] = values, flags
        found[""] = [], [f"{case} nobody"]
        return found


@cache
def _of_case(case: str) -> tuple[str, ...]:
    return tuple(f"{case} {name}" for name in ("in scene", "count", "salience", "presence"))


@cache
def _order(case: str, rank: int, rivals: int) -> tuple[str, ...]:
    return f"{case} rank {min(rank, 4)}", f"{case} rival {min(rivals, 2)}"


@cache
def _distance(
    case: str, form: Form, part: Part, opens: bool, steps: int, place: int
) -> tuple[str, ...]:
    role = _role(form, part, opens)
    return (
        f"{case} {role} {min(steps, 3)}",
        f"{case} steps {steps} place {place}",
        f"{case} {form} {min(steps, 2)}",
        f"{role} {form} place {place}",
    )


def _history(mention: Mention, case: str, trace: Trace) -> list[str]:
    last = trace.last
    steps = bisect_left((0, 1, 2, 4, 8), mention.step - last.step)
    place = (last.scene != mention.scene) + (last.element != mention.element)
    flags = [*_distance(case, last.form, last.part, last.opens, steps, place)]
    if last.is_plural:
        flags.append(f"{case} listed")
    if last.is_new:
        flags.append(f"{case} new {min(steps, 2)}")
    if acted := trace.acted:
        flags.append(f"{case} acted {min(mention.step - acted.step, 4)}")
    if steps < 2 and last.form is not Form.SPEAKER:
        opens = "first" if mention.subject is None else "later"
        if last.part is Part.SUBJECT:
            flags.append(f"{opens} {mention.part} who {last.after}")
        else:
            flags += (f"{steps} whom {last.before}", f"{steps} whom verb {last.verb}")
        if not steps:
            words = bisect_left((1, 2, 4, 8, 16), mention.position - last.position)
            flags.append(f"{mention.part} {last.part} words {words}")
            if last.part is not Part.SUBJECT:
                flags.append(f"{mention.part} other {mention.link_word}")
    return flags


def _own_subject(mention: Mention, case: str) -> list[str]:
    """The words that tell "drops her bag" from "grabs her arm"."""
    return [
        f"{case} subject",
        f"{case} subject since {mention.link_word}",
        f"{case} subject before {mention.before}",
        f"{case} subject after {mention.after}",
        f"{case} subject verb {mention.verb}",
        f"{case} subject pair {mention.before} {mention.after}",
    ]


def _case(mention: Mention) -> str:
    if mention.word.endswith("SELF"):
        return "self"
    return mention.part.lower() + ("" if mention.subject else "-first")


def _role(form: Form, part: Part, opens: bool) -> str:
    if form is Form.SPEAKER:
        return "voice" if part is Part.VOICE else "speaker"
    return part.lower() + ("-opening" if opens else "")


def _weight(mention: Mention) -> float:
    if mention.part in (Part.ASIDE, Part.VOICE):
        return 0.1
    if mention.form is Form.SPEAKER:
        return 0.5
    return 1 if mention.opens else 0.7 if mention.part is Part.SUBJECT else 0.3
