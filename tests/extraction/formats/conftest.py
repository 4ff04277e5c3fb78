import json

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from extraction.events import Argument, Event, Sentence, Span
from extraction.formats.reading import read_rows
from extraction.formats.report import Report
from extraction.formats.sources import find_sources, unzipped
from extraction.formats.writing import write_dataset
from extraction.schema import movie_schema

MOVIE = movie_schema()


class Read:
    def __init__(self, *paths, schema=MOVIE, format=None):
        self.report = Report()
        with unzipped(paths) as found:
            self.rows = list(read_rows(find_sources(found), self.report, schema, format))
        self.sentences = [row.sentence for row in self.rows]
        self.problems, self.losses = self.report.problems, self.report.counts()
        # Each event as words: (type, trigger, {(role, argument), ...}).
        self.events = [
            (
                e.type,
                s.text[slice(*e.trigger)],
                {(a.role, s.text[slice(*a.span)]) for a in e.arguments},
            )
            for s in self.sentences
            for e in s.events
        ]


@pytest.fixture(scope="session", autouse=True)
def word_pieces(tmp_path_factory):
    """A tiny tokenizer for OneIE's export, so that no test downloads one."""
    vocabulary = {piece: n for n, piece in enumerate(["[UNK]", "Mia", "hit", "##s", "."])}
    path = str(tmp_path_factory.mktemp("pieces") / "tokenizer.json")
    Tokenizer(WordPiece(vocabulary, unk_token="[UNK]")).save(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCENEMARK_ONEIE_TOKENIZER", path)
        yield


@pytest.fixture(scope="session")
def read():
    return Read


@pytest.fixture
def save(tmp_path):
    """Write a file: bytes and text as they are, and anything else as JSON Lines."""

    def save(name, *content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        parts = [c if isinstance(c, str | bytes) else json.dumps(c) + "\n" for c in content]
        path.write_bytes(b"".join(p if isinstance(p, bytes) else p.encode() for p in parts))
        return path

    return save


@pytest.fixture
def labelled():
    """A sentence from events written as (type, trigger, (role, words), ...)."""

    def labelled(text, *events, id="s1", **extra):
        def span(words):
            return Span(text.index(words), text.index(words) + len(words))

        made = [
            Event(kind, span(trigger), tuple(Argument(role, span(words)) for role, words in rest))
            for kind, trigger, *rest in events
        ]
        return Sentence(id, "harbour", text, tuple(made), extra)

    return labelled


@pytest.fixture
def export(tmp_path):
    def export(format, *train, schema=MOVIE):
        (folder := tmp_path / format).mkdir()
        written = write_dataset(folder, format, lambda s: train if s == "train" else (), schema)
        return folder, written.report.counts()

    return export
