"""Write a dataset in any format, one split after another, without holding it in memory."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import SPLITS, Json, Sentence
from extraction.formats import brat_conf, brat_writer, conll, duee, dygie, parquet, tables, textee
from extraction.formats.losses import count_lost_fields
from extraction.formats.native import write_sentences
from extraction.formats.records import write_lines
from extraction.formats.report import Report
from extraction.schema import Schema

LOSSES_FILE = "LOSSES.txt"

Splits = Callable[[str], Iterable[Sentence]]


@dataclass(frozen=True)
class Writer:
    title: str
    write_split: Callable[[Path, str, Iterable[Sentence], Schema, Report], None]
    write_schema: Callable[[Path, Schema], None] | None = None
    by_film: bool = False  # it makes fewer files when a film's sentences come together
    fields: tuple[str, ...] = ()  # the optional fields of events and arguments that it holds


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


WRITERS = {
    "jsonl": Writer("Scenemark (JSON Lines)", _write_native),
    "brat": Writer("brat standoff", brat_writer.write, brat_conf.write_conf, by_film=True),
    "textee": Writer("TextEE and OneIE", textee.write),
    "duee": Writer("DuEE", duee.write, duee.write_schema),
    "dygie": Writer("DyGIE++", dygie.write),
    "parquet": Writer("Parquet, for Hugging Face datasets", parquet.write),
    "conll": Writer("CoNLL BIO", conll.write),
    "csv": Writer("CSV", tables.write_csv),
    "xlsx": Writer("Excel", tables.write_excel),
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
                count_lost_fields(sentence.events, writer.fields, lose)
            yield sentence

    for split in SPLITS:
        writer.write_split(folder, split, counted(split), schema, written.report)
    schema.save(folder / "schema.json")
    if writer.write_schema:
        writer.write_schema(folder, schema)
    if notes := written.report.notes():
        write_lines(folder / LOSSES_FILE, (f"{note}\n" for note in notes))
    return written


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
