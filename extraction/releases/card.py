"""The dataset card: a README.md whose header tells Hugging Face `datasets` where the rows are."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction.events import SPLITS
from extraction.releases.layout import PARQUET
from extraction.releases.tally import Tally
from extraction.schema import Schema

LISTED_FILMS = 200
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$]")


@dataclass(frozen=True)
class Section:
    """Prose is Markdown of our own. Cells may be anyone's text, and stay text."""

    title: str
    prose: str = ""
    table: Sequence[Sequence[object]] = ()  # the first row is the header

    def lines(self) -> Iterator[str]:
        yield f"## {self.title}\n"
        if self.prose:
            yield f"{self.prose}\n"
        if self.table[1:]:
            head, *body = ("| " + " | ".join(map(plain, row)) + " |" for row in self.table)
            yield "\n".join([head, "|" + " --- |" * len(self.table[0]), *body, ""])


def plain(value: object) -> str:
    text = f"{value:,}" if isinstance(value, int) else " ".join(str(value).split())
    return _MARKUP.sub(r"\\\g<0>", text)


def card(title: str, language: str, intro: str, sections: Iterable[Section], tally: Tally) -> str:
    """The card's text. The header names Parquet files, which a refill adds if they are missing."""
    files = [
        {"split": "validation" if split == "dev" else split, "path": f"{PARQUET}/{split}.parquet"}
        for split in SPLITS
        if tally.films[split]
    ]
    header = {
        "pretty_name": title,
        "language": [language],
        "task_categories": ["token-classification"],
        "tags": ["event-extraction"],
        "configs": [{"config_name": "default", "data_files": files}],
    }
    yaml = "\n".join(f"{key}: {_yaml(value)}" for key, value in header.items())
    parts = [f"---\n{yaml}\n---\n", f"# {plain(title)}\n", f"{intro}\n"]
    return "\n".join([*parts, *(line for section in sections for line in section.lines())])


def count_sections(tally: Tally, schema: Schema) -> list[Section]:
    counts = tally.to_json()
    sizes = [[what.title(), *(counts[s][what] for s in SPLITS)] for what in counts["train"]]
    types = [[name, *(tally.types[s][name] for s in SPLITS)] for name in schema.event_types]
    roles = [[r, c, *(tally.roles[s][r] for s in SPLITS)] for r, c in schema.roles.items()]
    films = Counter(film for split in SPLITS for film in tally.films[split])
    if shared := sum(splits > 1 for splits in films.values()):
        how = f"Imported rows keep their own splits; films in more than one split: {shared:,}."
    else:
        how = "The splits are by film: no film is in two."
    if empty := [split for split in SPLITS if not tally.films[split]]:
        how += f" This release has no {' or '.join(empty)} set."
    return [
        Section("Size", how, [["Count", *SPLITS], *sizes]),
        Section("Events", table=[["Type", *SPLITS], *types]),
        Section("Arguments", table=[["Role", "Concept", *SPLITS], *roles]),
    ]


def source_sections(films: Sequence[Mapping[str, object]]) -> list[Section]:
    genres = Counter(str(film["genre"] or "Not given") for film in films)
    rows = [[film[key] for key in ("title", "genre", "split", "sentences")] for film in films]
    more = f"These are the first {LISTED_FILMS}. " if rows[LISTED_FILMS:] else ""
    return [
        Section(
            "Sources",
            f"{more}`films.jsonl` lists every film. The text remains its authors' copyright.",
            [["Film", "Genre", "Split", "Sentences"], *rows[:LISTED_FILMS]],
        ),
        Section("Genres", table=[["Genre", "Films"], *genres.most_common()]),
    ]


def files_section(folder: Path, *, text: bool) -> Section:
    about = {
        "train.jsonl": "A sentence a line, as in dev.jsonl and test.jsonl",
        PARQUET: "The same rows as Parquet",
        "answers.jsonl": "Each person's answer to each sentence, by pseudonym",
        "schema.json": "The event types, roles and concepts",
        "GUIDELINES.md": "The guidelines as they stood on the day of the release",
    }
    rows = [[name, what] for name, what in about.items() if (folder / name).exists()]
    rows.append(
        ["croissant.json", "Croissant metadata, which describes the flat tables in tables/"]
    )
    rows.append(["SHA256SUMS", "Checksums, for sha256sum -c"])
    load = '```python\nfrom datasets import load_dataset\n\ndata = load_dataset("FOLDER")\n```'
    refill = (
        "This release has hashes in place of text. Fill it from your own copies of the scripts "
        "first:\n\n```sh\nscenemark refill RELEASE SCRIPTS --out FOLDER\n```\n\n"
    )
    prose = f"{'' if text else refill}Offsets count code points, end exclusive.\n\n{load}"
    return Section("Files", prose, [["File", "Holds"], *rows])


def _yaml(value: object) -> str:
    """JSON is YAML too, apart from its escapes for emoji and a few control characters."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else " " for letter in text)
