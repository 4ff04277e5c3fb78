"""Read labelled files of any format as a stream of checked rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.attributes import is_known
from extraction.errors import InputError
from extraction.events import SPLITS, Event, EventJson, Json, Sentence, without_repeats
from extraction.formats import casie, doccano, duee, label_studio, maven, rams, textee
from extraction.formats.brat_reader import BratReader
from extraction.formats.detection import UNREAD, detect, format_of
from extraction.formats.entries import Context, Entry
from extraction.formats.losses import Size, count_lost
from extraction.formats.names import NameMatcher
from extraction.formats.native import parse_record
from extraction.formats.records import read_records
from extraction.formats.relations import UNUSED
from extraction.formats.report import Lose, Report
from extraction.formats.sources import Source, split_named
from extraction.formats.spellings import AttributeMatcher, attributes_in
from extraction.formats.uima_reader import UimaReader
from extraction.quotes import locate_quotes
from extraction.schema import Schema
from extraction.validation import check_schema, unknown_keys

READERS = {
    "jsonl": "Scenemark (JSON Lines)",
    "brat": "brat and BioNLP standoff",
    "uima": "INCEpTION (UIMA CAS XMI or JSON)",
    "textee": "TextEE and OneIE",
    "duee": "DuEE",
    "rams": "RAMS",
    "maven": "MAVEN",
    "casie": "CASIE",
    "label-studio": "Label Studio",
    "doccano": "doccano",
}
MAX_PROBLEMS = 10_000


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
    checker, eventful = _RowChecker(schema, report), False
    whole_files = {"brat": BratReader(schema, report).read, "uima": UimaReader(schema, report).read}
    for source in sources:
        with report.checking():
            kind = format or detect(source.path)
            if kind in UNREAD:
                raise InputError(f"{source.name}: {UNREAD[kind]}")
            read = whole_files.get(kind)
            for where, entry in read(source) if read else _entries(source, kind, schema, report):
                if row := checker.check(entry, source, kind, where):
                    eventful = eventful or bool(row.sentence.events)
                    yield row
        if report.problem_count >= MAX_PROBLEMS:
            return
    if schema and not eventful and UNUSED in report.losses and not report.problem_count:
        report.problem("", "The file has spans, but none is the trigger of one of these types.")


def _entries(
    source: Source, kind: str, schema: Schema | None, report: Report
) -> Iterator[tuple[str, Entry]]:
    parse, label_keys = _PARSERS[kind]
    number = 0
    for line, record in read_records(source.path):
        if report.problem_count >= MAX_PROBLEMS:
            return
        # Records that share a line, as in an array, still each need an id of their own.
        where, number = f"{source.name}, line {line}", max(line, number + 1)
        if kind == "label-studio" and isinstance(record, dict):  # often all on one line
            where += f", task {str(record.get('id'))[:40]}"
        with report.checking(where):
            if isinstance(record, InputError):
                raise record
            if label_keys.isdisjoint(record) and (other := format_of(record)):
                raise InputError(f"This record is in the format {other}, not {kind}.")
            context = Context(schema, report.loser(where), source.path.stem, number)
            for entry in parse(record, context):
                yield where, entry._replace(number=number)


def _read_native(record: Json, context: Context) -> Iterator[Entry]:
    events = record.get("events")
    for event in events if isinstance(events, list) else ():
        if isinstance(event, dict) and "arguments" not in event:
            for key, value in event.items():
                if key not in EventJson.__annotations__ and isinstance(value, list | dict):
                    raise InputError(f"An event has {key[:40]!r} in place of 'arguments'.")
    if isinstance(events, list):
        record = {**record, "events": [*map(_with_attributes_gathered, events)]}
    yield Entry(locate_quotes(record), settled=events is not None)


def _with_attributes_gathered(event: object) -> object:
    """People and language models also write `"negated": true` beside an event's type."""
    if not isinstance(event, dict) or event.keys() <= {"type", "trigger", "arguments"}:
        return event
    others = {key: value for key, value in event.items() if not is_known(key)}
    return {**others, "attributes": attributes_in(event)}


# Each format's reader of one record, and the keys by which a record shows that it belongs.
_PARSERS: dict[str, tuple[Callable[[Json, Context], Iterable[Entry]], set[str]]] = {
    "jsonl": (_read_native, {"events"}),
    "textee": (textee.read, {"event_mentions", "tokens"}),
    "duee": (duee.read, {"event_list"}),
    "rams": (rams.read, {"evt_triggers"}),
    "maven": (maven.read, {"content"}),
    "casie": (casie.read, {"content"}),
    "label-studio": (label_studio.read, {"data"}),
    "doccano": (doccano.read, {"entities", "label", "labels"}),
}


class _RowChecker:
    """Turns a reader's entries into rows, with one set of checks for every format."""

    def __init__(self, schema: Schema | None, report: Report) -> None:
        self.schema, self.report = schema, report
        self.types = NameMatcher(schema.event_types if schema else ())
        self.roles = NameMatcher(schema.roles if schema else ())
        self.attributes = AttributeMatcher(schema, report.lacking)
        self.seen: dict[tuple[str | None, str, str], int] = {}

    def check(self, entry: Entry, source: Source, kind: str, where: str) -> Row | None:
        with self.report.checking(where):
            lose = self.report.loser(where)
            sentence = parse_record(entry.raw, source.path.stem, entry.number)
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
        arguments = sum(len(event.get("arguments", ())) for event in given)
        has_repeats = Size.of(sentence.events)[:2] != (len(given), arguments)
        read = map(Event.from_json, given) if has_repeats else sentence.events
        events = [*self.attributes.adopt(read, lose)]
        if self.schema:
            kept = check_schema((self._respelt(event, lose) for event in events), self.schema)
        else:
            kept = without_repeats(events)
        count_lost(Size.of(events), Size.of(kept), "it repeats another", lose)
        return replace(sentence, events=kept)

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
