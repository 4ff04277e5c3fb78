"""Put the text back into a release that has only hashes, from the reader's own scripts."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from extraction.errors import InputError
from extraction.events import SPLITS, Json, Sentence, events_from_json
from extraction.formats.archives import files_in
from extraction.formats.records import write_lines
from extraction.formats.report import Report
from extraction.formats.writing import LOSSES_FILE, Written
from extraction.releases.layout import ANSWERS, CARD, FILMS, GUIDELINES, opened, seal
from extraction.releases.rows import loose_hash, stored_rows, text_hash
from extraction.releases.writing import write_rows
from extraction.schema import Schema
from extraction.screenplay.reading import read_script
from extraction.screenplay.sentences import cut_sentences
from extraction.sheets import SHEET_SUFFIXES
from extraction.sources import NATIVE_SUFFIXES, sentences_in
from extraction.words import word_spans


def refill(release: Path, scripts: Sequence[Path], out: Path) -> Written:
    """Fill the empty folder `out`. Sentences that no script holds are left out, and counted."""
    written = Written()
    with opened(release) as (folder, manifest):
        if manifest["text"]:
            raise InputError(f"{release.name} has its text already.")
        finder = _Finder([row for s in SPLITS for row in stored_rows(folder / f"{s}.jsonl")])
        finder.search(list(_passages(scripts, written.report)))
        if not finder.loose:
            notes = written.report.notes()
            raise InputError("\n".join(["These scripts hold none of its sentences.", *notes]))

        def sentences(split: str) -> Iterator[Sentence]:
            for row in stored_rows(folder / f"{split}.jsonl"):
                if sentence := finder.sentence(row, written.report):
                    yield sentence

        tally = write_rows(out, sentences, Schema.load(folder / "schema.json"), text=True)
        for name in (CARD, FILMS, GUIDELINES, ANSWERS):
            if (folder / name).exists():
                shutil.copyfile(folder / name, out / name)
    written.sentences = Counter({split: tally.films[split].total() for split in SPLITS})
    if notes := written.report.notes():
        write_lines(out / LOSSES_FILE, (f"{note}\n" for note in notes))
    seal(out, {**manifest, "text": True, "refilled": True, "counts": tally.to_json()})
    return written


class _Finder:
    def __init__(self, rows: list[Json]) -> None:
        self.lengths = {row["loose_hash"]: row["length"] for row in rows}
        self.exact: dict[str, str] = {}
        self.loose: dict[str, str] = {}

    def search(self, passages: list[str]) -> None:
        for passage in passages:
            for start, end in [(0, len(passage)), *cut_sentences(passage)]:
                self._offer(passage[start:end])
        # Another copy may be cut into other sentences: try each run of words of a missing length.
        missing = {length for key, length in self.lengths.items() if key not in self.loose}
        for passage in passages if missing else ():
            cuts, words = cut_sentences(passage), word_spans(passage)
            starts, ends = {word.start for word in words}, {word.end for word in words}
            for cut in cuts:
                for length in missing:
                    if cut.start + length in ends:
                        self._offer(passage[cut.start : cut.start + length])
                    if cut.end - length in starts:
                        self._offer(passage[cut.end - length : cut.end])

    def sentence(self, row: Json, report: Report) -> Sentence | None:
        text = self.exact.get(row["sha256"]) or self.loose.get(row["loose_hash"])
        if text is None:
            report.lose(f"sentence of {row['document']} left out: no script holds it", row["id"])
            return None
        if row["sha256"] not in self.exact:
            report.lose("sentence whose letter case, quotes or dashes differ", row["id"])
        extra = {"scene": row["scene"]} if "scene" in row else {}
        return Sentence(row["id"], row["document"], text, events_from_json(row["events"]), extra)

    def _offer(self, text: str) -> None:
        if self.lengths.get(key := loose_hash(text)) == len(text):
            self.loose.setdefault(key, text)
            self.exact[text_hash(text)] = text


def _passages(scripts: Sequence[Path], report: Report) -> Iterator[str]:
    for path in (file for p in scripts for file in (files_in(p) if p.is_dir() else [p])):
        try:
            if path.suffix.lower() in (*NATIVE_SUFFIXES, *SHEET_SUFFIXES):
                yield from (sentence.text for sentence in sentences_in(path))
            else:
                yield from (paragraph.text for paragraph in read_script(path))
        except InputError as error:
            report.lose("file that could not be read", str(error))
