"""Propose who fills a person role that an event's sentence leaves empty."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from extraction.characters import lexicon
from extraction.characters.evidence import is_verb
from extraction.characters.mentions import Mention, Part
from extraction.characters.ranking import Link
from extraction.characters.roles import acting_role, sure_person_roles
from extraction.characters.text import Element, Word, words_of
from extraction.events import Event, Implied, Span
from extraction.schema import Schema

WINDOW = 12  # mentions on each side of the trigger
REACH = 12  # paragraphs, since some scripts have no headings to end a scene
CLAUSE = 80  # letters on each side of the trigger
UNSEEN = 0.2  # the score of "someone who is not mentioned"
MIN_CONFIDENCE = 0.7

_PRESENCE = {Part.ASIDE: 0.5, Part.VOICE: 0.7, Part.POSSESSOR: 0.6}
_AIMED = lexicon.word_set("at to with into from on upon after")  # "fires at the lock"
_NO_THING = lexicon.word_set("again back out up off away once twice")
# Verbs that still need another person when their object is a thing: "hands over the keys".
_NEED_SOMEONE = (
    *("HAND", "GIV", "OFFER", "PASS", "PAY", "DELIVER", "PRESENT", "RETURN"),
    *("FIR", "SHOOT", "EMPTI", "UNLOAD", "SWING"),
)
_NEED_NOBODY = ("MUTTER", "MUMBL", "自言")
_REMOTE = ("DIAL", "PHONE", "TELEPHONE", "PAYPHONE", "CELLPHONE", "RADIO", "WALKIE", "INTERCOM")


class Implier:
    def __init__(self, elements: Sequence[Element], links: Mapping[Mention, Link]) -> None:
        self.elements, self.links = elements, links
        self.mentions = list(links)

    def propose(self, element: int, start: int, event: Event, schema: Schema) -> Iterator[Implied]:
        """`event` has its arguments linked, and its sentence begins at `start`."""
        roles, acting = sure_person_roles(schema, event.type), acting_role(schema, event.type)
        empty = [role for role in roles if all(a.role != role for a in event.arguments)]
        people = [a for a in event.arguments if a.role in roles]
        known = {name for argument in people for name in argument.who}
        event = event.moved(lambda span: Span(span.start + start, span.end + start))
        is_clear = all(argument.who for argument in people)
        if acting in empty:
            if not (subject := self._dropped_subject(element, start, event, known)):
                return  # people fall, flee and die with nobody making them
            yield Implied(acting, *subject)
            known.add(subject[0])
            empty.remove(acting)
        if len(empty) == 1 and len(known) == 1 and is_clear:
            other = self._other_party(element, start, event, known)
            if other:
                yield Implied(empty[0], *other)

    def nearby(self, element: int, offset: int) -> dict[str, float]:
        """How close each character of the scene is to a place. Strangers count as ""."""
        here, scores = self._index(element, offset), defaultdict[str, float](float)
        for index in range(max(here - WINDOW, 0), min(here + WINDOW, len(self.mentions))):
            mention = self.mentions[index]
            is_near = abs(mention.element - element) <= REACH
            if is_near and mention.scene == self.elements[element].scene:
                closeness = 0.75 ** abs(index - here) * _PRESENCE.get(mention.part, 1)
                for name in self.links[mention].characters or ("",):
                    scores[name] += closeness * (0.3 if mention.word == "THEM" else 1)
        return scores

    def _index(self, element: int, offset: int) -> int:
        return bisect_left(self.mentions, (element, offset), key=lambda m: (m.element, m.start))

    def _dropped_subject(
        self, element: int, start: int, event: Event, known: set[str]
    ) -> tuple[str, float] | None:
        """Scripts leave out a subject that goes on acting: "Mia ducks. Fires again." """
        text, trigger = self.elements[element].text, event.trigger
        before = [w.key for w in words_of(text, max(start, trigger.start - CLAUSE), trigger.start)]
        lead = [key for key in before if not _is_filler(key)]
        verb, *after = [w.key for w in words_of(text, trigger.start, trigger.end + CLAUSE)] + [
            ".",
            ".",
        ]
        opens_with_verb = not lead or (is_verb(lead[0]) and _is_filler(before[-1]))
        second = lead[1] if len(lead) > 1 else after[0]
        is_noun = second in ("OF", "ARE", "FROM") or not (
            second in lexicon.FUNCTION_WORDS or not second.isalpha() or known
        )
        if not is_verb(verb) or not opens_with_verb or is_noun:
            return None
        if trigger.start - start > CLAUSE or self._follows_unfinished(element, start, before):
            return None
        here = self._index(element, start)
        for last in reversed(self.mentions[max(here - WINDOW, 0) : here]):
            if last.scene != self.elements[element].scene or last.element < element - 3:
                break
            is_main = last.before not in lexicon.SUBORDINATORS and (
                last.subject is None or last.subject.before in lexicon.SUBORDINATORS
            )
            if last.part is Part.SUBJECT and is_main:
                names, confidence = self.links[last]
                is_one = len(names) == 1 and not last.is_plural and names[0] not in known
                return (names[0], 0.9 * confidence) if is_one and confidence > 0.65 else None
        return None

    def _follows_unfinished(self, element: int, start: int, before: list[str]) -> bool:
        """After "The window suddenly...", the subject of "SHATTERS" is no person."""
        if any(key in lexicon.CONJUNCTIONS for key in before):
            return False
        earlier = self.elements[element].text[max(start - 9, 0) : start].rstrip()
        earlier = earlier or self.elements[max(element - 1, 0)].text
        return not earlier.endswith((".", "!", "?")) or earlier.endswith("..")

    def _other_party(
        self, element: int, start: int, event: Event, known: set[str]
    ) -> tuple[str, float] | None:
        text, trigger = self.elements[element].text, event.trigger
        before = words_of(text, max(start, trigger.start - CLAUSE), trigger.start)
        onward = words_of(text, trigger.start, trigger.end + CLAUSE // 2)
        if any(word.key.startswith(_REMOTE) for word in (*before, *onward)):
            return self._voice_after(element, trigger.end, known)
        verb = onward[0].key if onward else ""
        is_infinitive = bool(before) and before[-1].key == "TO"
        is_acting = is_verb(verb) or verb.endswith("ING") or is_infinitive or not verb.isascii()
        if not is_acting or self._needs_nobody(element, event, known):
            return None
        nearby = self.nearby(element, trigger.end)
        scores = {name: score for name, score in nearby.items() if name not in known}
        name = max(scores, key=scores.__getitem__, default="")
        confidence = scores[name] / (sum(scores.values()) + UNSEEN) if name else 0
        return (name, confidence) if confidence >= MIN_CONFIDENCE else None

    def _voice_after(self, element: int, offset: int, known: set[str]) -> tuple[str, float] | None:
        """Whoever is on the telephone is not in the room: it is the next voice off screen."""
        here = self._index(element, offset)
        for mention in self.mentions[here : here + 5]:
            names = self.links[mention].characters
            if mention.scene != self.elements[element].scene:
                break
            if mention.part is Part.VOICE and names and names[0] not in known:
                return names[0], 0.8
        return None

    def _needs_nobody(self, element: int, event: Event, known: set[str]) -> bool:
        """Whether the words leave no room for another party: "mutters", "hits the wall"."""
        text, end = self.elements[element].text, event.trigger.end
        verb = text[slice(*event.trigger)].upper()
        clause = list(takewhile(_is_in_clause, words_of(text, end, end + CLAUSE)))
        is_alone = any(word.key.endswith("SELF") or word.key == "AIR" for word in clause)
        if is_alone or verb.startswith(_NEED_NOBODY):
            return True
        here = self._index(element, end)
        others = [
            Span(m.start, m.end)
            for m in self.mentions[here : here + 3]
            if m.element == element and set(self.links[m].characters) - known
        ]
        arguments = [argument.span for argument in event.arguments]
        for phrase in _phrases(clause):
            is_direct = phrase[0].key not in lexicon.PREPOSITIONS or phrase[0].key in _NO_THING
            is_thing = any(w.key in ("IT", "THEM") or not _is_minor(w.key) for w in phrase)
            if not is_thing or _overlaps(phrase, others):
                continue
            if is_direct and not verb.startswith(_NEED_SOMEONE):
                return True
            if phrase[0].key in _AIMED and not _overlaps(phrase, arguments):
                return True
        return False


def _overlaps(words: list[Word], spans: list[Span]) -> bool:
    return any(span.start <= word.start < span.end for word in words for span in spans)


def _is_filler(key: str) -> bool:
    return not key[0].isalnum() or key in lexicon.CONJUNCTIONS or key in lexicon.ADVERBS


def _is_minor(key: str) -> bool:
    return key in lexicon.FUNCTION_WORDS or key in _NO_THING or key.endswith("LY")


def _is_in_clause(word: Word) -> bool:
    key = word.key
    ends = key in lexicon.CONJUNCTIONS or key in lexicon.SUBORDINATORS or key in ("WHO", "THAT")
    return (key[0].isalnum() or key == "'S") and not ends


def _phrases(words: list[Word]) -> list[list[Word]]:
    """Cut before each preposition."""
    phrases: list[list[Word]] = []
    for word in words:
        if not phrases or (word.key in lexicon.PREPOSITIONS and word.key != "OF"):
            phrases.append([])
        phrases[-1].append(word)
    return phrases
