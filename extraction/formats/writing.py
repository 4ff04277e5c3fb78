"""Write a dataset in any format, one split after another, without holding it in memory."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import SPLITS, Json, Sentence, without_repeats
from extraction.formats import (
    brat_writer,
    conll,
    duee,
    dygie,
    parquet,
    tables,
    textee_writer,
    uima_writer,
)
from extraction.formats.losses import Size, count_lost, count_lost_fields
from extraction.formats.native import Splits, write_sentences
from extraction.formats.records import write_lines
from extraction.formats.report import Lose, Report
from extraction.schema import Schema

LOSSES_FILE = "LOSSES.txt"

WriteAll = Callable[[Path, Splits, Schema, Report], None]
WriteSplit = Callable[[Path, str, Iterable[Sentence], Schema, Report], None]


@dataclass(frozen=True)
class Writer:
    title: str
    write: WriteAll
    by_film: bool = False  # it puts together the rows of a film or document that come together
    fields: tuple[str, ...] = (
        "attributes",
    )  # the optional fields of events and arguments it holds


@dataclass
class Written:
    sentences: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(SPLITS, 0)))
    report: Report = field(default_factory=Report)

    def to_json(self) -> Json:
        return {"sentences": dict(self.sentences), "losses": self.report.losses_to_json()}


def _write_native(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    write_sentences(folder / f"{split}.jsonl", sentences)


def _by_split(write_split: WriteSplit) -> WriteAll:
    def write(folder: Path, splits: Splits, schema: Schema, report: Report) -> None:
        for split in SPLITS:
            write_split(folder, split, splits(split), schema, report)

    return write


def _write_duee(folder: Path, splits: Splits, schema: Schema, report: Report) -> None:
    _by_split(duee.write)(folder, splits, schema, report)
    duee.write_schema(folder, schema)


WRITERS = {
    "jsonl": Writer("Scenemark (JSON Lines)", _by_split(_write_native)),
    "brat": Writer("brat standoff", brat_writer.write, by_film=True),
    "uima": Writer("INCEpTION (UIMA CAS XMI)", uima_writer.write_xmi, by_film=True),
    "uima-json": Writer("INCEpTION (UIMA CAS JSON)", uima_writer.write_json, by_film=True),
    "textee": Writer("TextEE", _by_split(textee_writer.write), by_film=True),
    "oneie": Writer("OneIE", _by_split(textee_writer.write_oneie), by_film=True),
    "duee": Writer("DuEE", _write_duee),
    "dygie": Writer("DyGIE++", _by_split(dygie.write), fields=()),
    "parquet": Writer("Parquet, for Hugging Face datasets", _by_split(parquet.write)),
    "conll": Writer("CoNLL BIO", _by_split(conll.write), fields=()),
    "csv": Writer("CSV", _by_split(tables.write_csv)),
    "xlsx": Writer("Excel", _by_split(tables.write_excel)),
}


def write_dataset(
    folder: Path, format: str, splits: Splits, schema: Schema, report: Report | None = None
) -> Written:
    """Fill an empty folder. What the format could not hold is returned, and listed in a file."""
    writer, written = WRITERS[format], Written(report=report or Report())

    def counted(split: str) -> Iterator[Sentence]:
        for sentence in splits(split):
            written.sentences[split] += 1
            if format != "jsonl":  # the native format holds every field
                lose = written.report.loser(sentence.id)
                if "attributes" not in writer.fields:
                    sentence = _without_attributes(sentence, schema, lose)
                count_lost_fields(sentence.events, writer.fields, lose)
            yield sentence

    writer.write(folder, counted, schema, written.report)
    schema.save(folder / "schema.json")
    if notes := written.report.notes():
        write_lines(folder / LOSSES_FILE, (f"{note}\n" for note in notes))
    return written


def _without_attributes(sentence: Sentence, schema: Schema, lose: Lose) -> Sentence:
    """A negated event is left out, because without its attribute it would be asserted."""
    if not any(event.attributes for event in sentence.events):
        return sentence
    asserted = [event for event in sentence.events if not schema.is_negated(event)]
    because = "the event is negated and the format cannot say so"
    count_lost(Size.of(sentence.events), Size.of(asserted), because, lose)
    kept = without_repeats(event.with_attributes({}) for event in asserted)
    count_lost(Size.of(asserted), Size.of(kept), "the format has no attributes", lose)
    return replace(sentence, events=kept)


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """An empty folder whose files move into `out` only if all were written."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=out) as scratch:
            yield Path(scratch)
            _move_in(Path(scratch), out)
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}.") from None


def _move_in(scratch: Path, out: Path) -> None:
    made = list(scratch.iterdir())
    for path in made:
        # A folder of an earlier brat export may hold edits, and its files would mix with ours.
        if (old := out / path.name).is_dir() and any(old.iterdir()):
            raise InputError(f"{old} already holds files. Choose another folder, or remove it.")
    (out / LOSSES_FILE).unlink(missing_ok=True)
    for path in made:
        if (out / path.name).is_dir():
            (out / path.name).rmdir()
        shutil.move(path, out / path.name)
