"""Give offsets to spans that only quote their words, as an LLM's answers and some files do."""

import unicodedata
from functools import cached_property

from extraction.errors import InputError
from extraction.events import Json, Span
from extraction.text import check_text
from extraction.words import word_spans

_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


class NotInTextError(InputError):
    """The text does not have the quoted words."""


class AmbiguousQuoteError(InputError):
    """The text has the quoted words more than once, and nothing says which are meant."""


class Aligner:
    """Finds quotes in one text. A quote is whole words, so "he" is never found in "the"."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[str, list[Span]] = {}

    def occurrences(self, quote: str) -> list[Span]:
        """Where the quote stands as written. Failing that: in any case, spacing or quote marks."""
        if quote not in self._found:
            wanted = "".join(_folded(quote, span) for span in word_spans(quote))
            joined, starts, ends = self._words
            found, at = [], joined.find(wanted) if wanted else -1
            while at >= 0:
                found.append(Span(starts[at], ends[at + len(wanted)]))
                at = joined.find(wanted, at + 1)
            written = quote.strip()
            self._found[quote] = [
                s for s in found if self.text[s.start : s.end] == written
            ] or found
        return self._found[quote]

    def locate(self, quote: str, occurrence: int | None = None) -> Span:
        """The quote's span. `occurrence` counts from 1, and is needed only if there are several."""
        found = self.occurrences(quote)
        if not found:
            raise NotInTextError(f"{quote[:80]!r} is not in the text, as whole words.")
        if occurrence is not None and not 1 <= occurrence <= len(found):
            raise AmbiguousQuoteError(
                f"{quote[:80]!r} has no occurrence {occurrence}: the text has {len(found)}."
            )
        if occurrence is None and len(found) > 1:
            raise AmbiguousQuoteError(
                f"{quote[:80]!r} is ambiguous: the text has it {len(found)} times. Give its "
                "'start' and 'end', or its 'occurrence', counted from 1."
            )
        return found[(occurrence or 1) - 1]

    @cached_property
    def _words(self) -> tuple[str, dict[int, int], dict[int, int]]:
        """The folded words in one string, and the text's offset for each start and end in it."""
        words, starts, ends, at = [], {}, {}, 0
        for span in word_spans(self.text):
            words.append(_folded(self.text, span))
            starts[at] = span.start
            at += len(words[-1])
            ends[at] = span.end
        return "".join(words), starts, ends


def locate_quotes(record: Json) -> Json:
    """A native record in which each span that had words but no offsets has them.

    Whatever else is wrong with the record is left for the validator to name.
    """
    text, events = record.get("text"), record.get("events")
    if not isinstance(text, str) or not isinstance(events, list):
        return record
    aligner, located = Aligner(text), []
    for number, event in enumerate(events, 1):
        try:
            located.append(_event(event, aligner) if isinstance(event, dict) else event)
        except (NotInTextError, AmbiguousQuoteError) as error:
            raise InputError(f"Event {number}: {error}") from None
    return {**record, "events": located}


def _event(raw: Json, aligner: Aligner) -> Json:
    trigger = raw.get("trigger")
    trigger = {"text": trigger} if isinstance(trigger, str) else trigger
    event = {**raw, "trigger": _span(trigger, aligner)}
    if isinstance(raw.get("arguments"), list):
        event["arguments"] = [_span(argument, aligner) for argument in raw["arguments"]]
    return event


def _span(raw: object, aligner: Aligner) -> object:
    if not isinstance(raw, dict) or raw.get("start") is not None or raw.get("end") is not None:
        return raw
    if not isinstance(quote := raw.get("text"), str):
        return raw
    check_text(aligner.text)
    check_text(quote, "A quoted span")
    rest = dict(raw)
    try:
        if (occurrence := rest.pop("occurrence", None)) is not None and type(occurrence) is not int:
            raise AmbiguousQuoteError(f"{quote[:80]!r} needs a whole number as its 'occurrence'.")
        return {**rest, **aligner.locate(quote, occurrence).to_json(aligner.text)}
    except (NotInTextError, AmbiguousQuoteError) as error:
        raise type(error)(f"the {str(raw.get('role', 'trigger'))[:100]} {error}") from None


def _folded(text: str, span: Span) -> str:
    """One word, between marks that no word holds."""
    word = unicodedata.normalize("NFKC", text[span.start : span.end])
    return f"\x01{word.casefold().translate(_PLAIN_MARKS)}\x02"
