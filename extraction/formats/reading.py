"""Read labelled files of any format as a stream of checked rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.errors import InputError
from extraction.events import SPLITS, Event, EventJson, Json, Sentence, without_repeats
from extraction.formats import doccano, duee, label_studio, textee
from extraction.formats.brat_reader import BratReader
from extraction.formats.entries import Context, Entry
from extraction.formats.losses import Size, count_lost
from extraction.formats.names import NameMatcher
from extraction.formats.native import parse_record
from extraction.formats.records import read_records
from extraction.formats.relations import UNUSED
from extraction.formats.report import Lose, Report
from extraction.formats.sources import Source, detect, format_of, split_named
from extraction.schema import Schema
from extraction.validation import check_schema, unknown_keys

READERS = {
    "jsonl": "Scenemark (JSON Lines)",
    "brat": "brat standoff",
    "textee": "TextEE and OneIE",
    "duee": "DuEE",
    "label-studio": "Label Studio",
    "doccano": "doccano",
}
MAX_PROBLEMS = 10_000
_UNREADABLE = {
    "dygie": "This is DyGIE++'s layout, which can be exported but not imported.",
    "label-studio-min": "This is Label Studio's JSON-MIN, which has no relations. Export as JSON.",
}


@dataclass(frozen=True, slots=True)
class Row:
    """A checked sentence from a file of labels, with where it came from."""

    sentence: Sentence
    split: str | None  # None when the file does not say
    settled: bool  # false when the file holds no final answer for it
    format: str
    where: str
    split_is_guessed: bool = False


def read_rows(
    sources: Sequence[Source], report: Report, schema: Schema | None, format: str | None = None
) -> Iterator[Row]:
    """Every good row. Each bad one is a problem in the report, so check that afterwards."""
    if format is not None and format not in READERS:
        raise InputError(f"Labels cannot be read from {format!r}. Use {', '.join(READERS)}.")
    brat, checker, eventful = BratReader(schema, report), _RowChecker(schema, report), False
    for source in sources:
        with report.checking():
            kind = format or detect(source.path)
            if kind == "brat" and source.path.suffix.lower() != ".ann":
                raise InputError(f"{source.name} is not one of brat's .ann files.")
            name = source.name[:-4] + ".txt" if kind == "brat" else source.name
            for line, entry in (
                brat.read(source.path, source.name)
                if kind == "brat"
                else _entries(source, kind, schema, report)
            ):
                if row := checker.check(entry, source, kind, name, line):
                    eventful = eventful or bool(row.sentence.events)
                    yield row
        if report.problem_count >= MAX_PROBLEMS:
            return
    if schema and not eventful and UNUSED in report.losses and not report.problem_count:
        report.problem("", "The file has spans, but none is the trigger of one of these types.")


def _entries(
    source: Source, kind: str, schema: Schema | None, report: Report
) -> Iterator[tuple[int, Entry]]:
    if kind in _UNREADABLE:
        raise InputError(f"{source.name}: {_UNREADABLE[kind]}")
    for line, record in read_records(source.path):
        if report.problem_count >= MAX_PROBLEMS:
            return
        where = f"{source.name}, line {line}"
        if kind == "label-studio" and isinstance(record, dict):  # often all on one line
            where += f", task {str(record.get('id'))[:40]}"
        with report.checking(where):
            if isinstance(record, InputError):
                raise record
            if _LABEL_KEYS[kind].isdisjoint(record) and (other := format_of(record)):
                raise InputError(f"This record is in the format {other}, not {kind}.")
            for entry in _PARSERS[kind](record, Context(schema, report.loser(where))):
                yield line, entry


def _read_native(record: Json, context: Context) -> Iterator[Entry]:
    events = record.get("events")
    for event in events if isinstance(events, list) else ():
        if isinstance(event, dict) and "arguments" not in event:
            for key, value in event.items():
                if key not in EventJson.__annotations__ and isinstance(value, list | dict):
                    raise InputError(f"An event has {key[:40]!r} in place of 'arguments'.")
    yield Entry(record, settled=events is not None)


_PARSERS: dict[str, Callable[[Json, Context], Iterable[Entry]]] = {
    "jsonl": _read_native,
    "textee": textee.read,
    "duee": duee.read,
    "label-studio": label_studio.read,
    "doccano": doccano.read,
}
_LABEL_KEYS = {
    "jsonl": {"events"},
    "textee": {"event_mentions", "tokens"},
    "duee": {"event_list"},
    "label-studio": {"data"},
    "doccano": {"entities", "label", "labels"},
}


class _RowChecker:
    """Turns a reader's entries into rows, with one set of checks for every format."""

    def __init__(self, schema: Schema | None, report: Report) -> None:
        self.schema, self.report = schema, report
        self.types = NameMatcher(schema.event_types if schema else ())
        self.roles = NameMatcher(schema.roles if schema else ())
        self.seen: dict[tuple[str | None, str, str], int] = {}
        self.last, self.count = ("", 0), 0

    def check(self, entry: Entry, source: Source, kind: str, name: str, line: int) -> Row | None:
        where = f"{name}, line {line}"
        with self.report.checking(where):
            lose = self.report.loser(where)
            # Rows that share a line, as in an array, still each need an id of their own.
            self.count = self.count + 1 if self.last == (name, line) else 0
            self.last = name, line
            sentence = parse_record(entry.raw, source.path.stem, line + self.count)
            if not sentence.text.strip():
                lose("row with no text left out")
                return None
            sentence = self._counted(sentence, entry.raw.get("events") or [], lose)
            own = split_named(sentence.extra.get("split"))
            split = own or source.split
            if own and source.split not in (None, own) and not source.split_is_guessed:
                # Both are meant, so take the one that is safer from training.
                split = max(own, str(source.split), key=SPLITS.index)
                lose(f"row put in {split}: it says {own}, and its file {source.split}")
            key, content = (split, sentence.document, sentence.id), hash(sentence)
            if key not in self.seen:
                self.seen[key] = content
                guessed = not own and source.split_is_guessed
                return Row(sentence, split, entry.settled, kind, where, guessed)
            if self.seen[key] != content:
                raise InputError(f"An earlier, different row also has the id {sentence.id!r}.")
            lose("row left out, because it repeats an earlier one")
            count_lost(Size.of(sentence.events), Size(), "its row repeats an earlier one", lose)
        return None

    def _counted(self, sentence: Sentence, given: list[Json], lose: Lose) -> Sentence:
        """The sentence in the schema's spelling. Whatever it lacks of `given` is counted."""
        for event in given:
            if list(unknown_keys(event)):
                lose("event's own extra keys left out")
        if self.schema:
            events = without_repeats(self._respelt(event, lose) for event in sentence.events)
            check_schema(events, self.schema)
            sentence = replace(sentence, events=events)
        size = Size(len(given), sum(len(event.get("arguments", ())) for event in given))
        count_lost(size, Size.of(sentence.events), "it repeats another", lose)
        return sentence

    def _respelt(self, event: Event, lose: Lose) -> Event:
        def spell(name: str, names: NameMatcher) -> str:
            if (known := names.find(name) or name) != name:
                lose(f"{name!r} read as {known!r}")
            return known

        if event.type in self.types.exact and all(
            argument.role in self.roles.exact for argument in event.arguments
        ):
            return event
        return event.renamed(spell(event.type, self.types), lambda role: spell(role, self.roles))
