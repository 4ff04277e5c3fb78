from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.events import SPLITS, Argument, Event, Sentence, Span
from extraction.formats.schemas import load_schema
from extraction.formats.writing import write_dataset
from extraction.schema import Schema

# Names that brat cannot store, and names that collide once they are made plain.
ROLES = {"Arg1": "who", "Arg": "who", "Subject.Age": "Fight", "时间": "when", "地点": "who"}
SCHEMA = Schema(
    ("who", "when", "Fight"),
    ROLES,
    dict.fromkeys(("Fight", "Open Fire", "Open_Fire", "财经/交易-出售", "a:b|c"), (*ROLES,)),
    {
        "Polarity": ("asserted", "negated"),
        "时态 2": ("现在", "过去 时", "a|b"),
        "Type": ("no", "yes"),
    },
    {"Type": ("Fight",)},
)
ATTRIBUTES = [{}, {}, {"Polarity": "negated"}, {"Polarity": "negated", "时态 2": "过去 时"}]
PIECES = ["Mia", "André", "Zoe\u0308", "🔥", "👩‍🚒", "李", "雷", "ضرب", '"', "--", "=1", "#", "\\"]
GAPS = ["", "", " ", " ", "  ", "\t", "\n", "\r\n", "\u00a0", "\u2028", "\u3000"]


@st.composite
def sentences(draw):
    text, pieces = draw(st.sampled_from(GAPS)), []
    for piece in draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7)):
        pieces.append(Span(len(text), len(text) + len(piece)))
        text += piece + draw(st.sampled_from(GAPS))
    piece = st.sampled_from(pieces)
    spans = st.tuples(piece, piece).map(lambda two: Span(min(two).start, max(two).end))
    arguments = st.lists(
        st.builds(Argument, st.sampled_from([*ROLES]), spans), unique=True, max_size=4
    )
    triggers = st.one_of(st.just(pieces[0]), spans)
    event = st.builds(Event, st.sampled_from([*SCHEMA.event_types]), triggers, arguments.map(tuple))
    event = st.builds(Event.with_attributes, event, st.sampled_from(ATTRIBUTES))
    events = draw(st.lists(event, unique=True, max_size=3))
    document = draw(st.sampled_from(["harbour", "../Harbour", "港口"]))
    extra = draw(st.sampled_from([{}, {"scene": 3, "tags": ["夜", None]}]))
    return draw(st.sampled_from(SPLITS)), document, text, tuple(events), extra


@pytest.mark.parametrize(
    "format", ["jsonl", "brat", "textee", "oneie", "duee", "uima", "uima-json"]
)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(made=st.lists(sentences(), min_size=1, max_size=4))
def test_export_then_import_gives_the_same_rows(read, format, made):
    rows = [(split, Sentence(f"00{n}/é", *rest)) for n, (split, *rest) in enumerate(made)]
    rows.sort(key=lambda row: SPLITS.index(row[0]))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        written = write_dataset(folder, format, lambda k: (s for x, s in rows if x == k), SCHEMA)
        back = read(folder, schema=load_schema(folder))
    assert (written.report.counts(), back.problems, back.losses) == ({}, [], {})
    assert [(row.split, row.sentence) for row in back.rows] == rows
    assert [sentence.extra for sentence in back.sentences] == [s.extra for _, s in rows]


@pytest.mark.parametrize(
    ("format", "file"), [("brat", "annotation.conf"), ("jsonl", "schema.json")]
)
def test_the_schema_comes_back_whole(export, format, file):
    folder, _ = export(format, schema=SCHEMA)
    assert load_schema(folder / file) == SCHEMA


def test_duee_schema_file_keeps_types_and_roles(export):
    folder, _ = export("duee", schema=SCHEMA)
    schema = load_schema(folder / "event_schema.json")
    assert schema.event_types == SCHEMA.event_types
    assert [schema.roles[role] for role in ("时间", "地点", "Arg")] == ["time", "place", "other"]
