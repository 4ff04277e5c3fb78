"""In every format, each event, argument and attribute comes out or is counted as lost."""

import csv
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.attributes import READY_MADE
from extraction.events import Argument, Event, Sentence, Span, events_from_json
from extraction.formats.reading import READERS
from extraction.formats.writing import WRITERS, write_dataset
from extraction.schema import Schema

ROLES = ("Attacker", "Victim")
SCHEMA = Schema(
    ("who",), dict.fromkeys(ROLES, "who"), dict.fromkeys(("Fight", "Flee"), ROLES), READY_MADE
)
NEGATED, GENERIC = {"Polarity": "negated"}, {"Modality": "generic"}
ATTRIBUTES = ({}, {}, NEGATED, GENERIC, NEGATED | GENERIC)
SEEDED = settings(derandomize=True, max_examples=30, deadline=None)


def events(spans, types=(*SCHEMA.event_types,), roles=ROLES, unique=False):
    """So few choices that repeats and overlaps are common."""
    span = st.sampled_from([Span(*each) for each in spans])
    argument = st.builds(Argument, st.sampled_from(roles), span)
    arguments = st.lists(argument, max_size=4, unique=unique).map(tuple)
    plain = st.builds(Event, st.sampled_from(types), span, arguments)
    event = st.builds(Event.with_attributes, plain, st.sampled_from(ATTRIBUTES))
    return st.lists(event, max_size=6, unique=unique)


def size(events):
    arguments = sum(len(event.arguments) for event in events)
    return len(events), arguments, sum(len(event.attributes or ()) for event in events)


def size_of(sentences):
    return size([event for sentence in sentences for event in sentence.events])


def plus_lost(found, *reports):
    def lost(part):
        return sum(
            n for r in reports for what, n in r.items() if what.startswith(f"{part} left out")
        )

    return found[0] + lost("event"), found[1] + lost("argument"), found[2] + lost("attribute")


# Importing. Each function gives the files that another tool would save.

WORDS = ["Mia", "hits", "Rex"]
TEXT = " ".join(WORDS)
TOKENS = {(0, 3): (0, 1), (4, 8): (1, 2), (4, 12): (1, 3)}


def as_native(events):
    return {"id": "a", "text": TEXT, "events": [event.to_json() for event in events]}


def as_textee(events):
    def tokens(span):
        return dict(zip(("start", "end"), TOKENS[span], strict=True))

    mentions = [
        {
            "event_type": e.type,
            "trigger": tokens(e.trigger),
            "arguments": [{"role": a.role, **tokens(a.span)} for a in e.arguments],
            "attributes": dict(e.attributes or ()),
        }
        for e in events
    ]
    return {"doc_id": "d", "sent_id": "a", "tokens": WORDS, "event_mentions": mentions}


def as_duee(events):
    def words(key, span):
        return {key: TEXT[slice(*span)], f"{key}_start_index": span.start}

    listed = [
        {
            "event_type": e.type,
            **words("trigger", e.trigger),
            "arguments": [{"role": a.role, **words("argument", a.span)} for a in e.arguments],
            "attributes": dict(e.attributes or ()),
        }
        for e in events
    ]
    return {"id": "a", "text": TEXT, "event_list": listed}


def spans_and_relations(events):
    spans, relations = [], []
    for event in events:
        spans.append((trigger := f"T{len(spans)}", event.type, event.trigger))
        for argument in event.arguments:
            spans.append((key := f"T{len(spans)}", "who", argument.span))
            relations.append((trigger, key, argument.role))
    return spans, relations


def attributes_by_span(events):
    triggers = (key for key, name, _ in spans_and_relations(events)[0] if name != "who")
    pairs = zip(triggers, events, strict=True)
    return [(key, name, value) for key, event in pairs for name, value in event.attributes or ()]


def as_doccano(events):
    spans, relations = spans_and_relations(events)
    return {
        "id": "a",
        "text": TEXT,
        "entities": [
            {"id": k, "label": n, "start_offset": s, "end_offset": e} for k, n, (s, e) in spans
        ],
        "relations": [{"from_id": a, "to_id": b, "type": role} for a, b, role in relations],
    }


def as_label_studio(events):
    spans, relations = spans_and_relations(events)
    result = [
        *(
            {"id": k, "type": "labels", "value": {**s._asdict(), "labels": [n]}}
            for k, n, s in spans
        ),
        *({"type": "relation", "from_id": a, "to_id": b, "labels": [r]} for a, b, r in relations),
        *(
            {"id": k, "type": "choices", "from_name": n, "value": {"start": 0, "choices": [v]}}
            for k, n, v in attributes_by_span(events)
        ),
    ]
    return {"id": "a", "data": {"text": TEXT}, "annotations": [{"result": result}]}


def as_brat(events):
    spans, relations = spans_and_relations(events)
    lines = [f"{key}\t{name} {start} {end}\t{TEXT[start:end]}" for key, name, (start, end) in spans]
    for key, name, _ in spans:
        pairs = [f"{role}:{target}" for source, target, role in relations if source == key]
        lines += [f"E{key}\t{' '.join([f'{name}:{key}', *pairs])}"] * (name != "who")
    lines += [f"A1\t{name} E{key} {value}" for key, name, value in attributes_by_span(events)]
    return "\n".join(lines)


def as_uima(events):
    """A span layer, and a relation layer on it."""
    spans, relations = spans_and_relations(events)
    items = {k: {"%TYPE": "a.Span", "begin": s, "end": e, "label": n} for k, n, (s, e) in spans}
    for key, name, value in attributes_by_span(events):
        items[key][name] = value
    ids = {key: number for number, key in enumerate(items, 2)}
    links = [
        {
            "%TYPE": "a.Link",
            "begin": 0,
            "end": 3,
            "@Governor": ids[a],
            "@Dependent": ids[b],
            "label": r,
        }
        for a, b, r in relations
    ]
    listed = [{"%ID": n, "@sofa": 1, **item} for n, item in enumerate([*items.values(), *links], 2)]
    sofa = {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaNum": 1, "sofaID": "_InitialView"}
    layers = {
        "a.Span": dict.fromkeys(("label", *READY_MADE), "uima.cas.String"),
        "a.Link": {"label": "uima.cas.String", "Governor": "a.Span", "Dependent": "a.Span"},
    }
    return {
        "%TYPES": {
            name: {"%NAME": name, "%SUPER_TYPE": "uima.tcas.Annotation"}
            | {key: {"%NAME": key, "%RANGE": range} for key, range in features.items()}
            for name, features in layers.items()
        },
        "%FEATURE_STRUCTURES": [{**sofa, "sofaString": TEXT}, *listed],
        "%VIEWS": {"_InitialView": {"%SOFA": 1, "%MEMBERS": [item["%ID"] for item in listed]}},
    }


def as_rams(events):
    def tokens(span):
        return [TOKENS[span][0], TOKENS[span][1] - 1]

    return {
        "doc_key": "a",
        "sentences": [WORDS],
        "evt_triggers": [[*tokens(e.trigger), [[e.type, 1.0]]] for e in events],
        "gold_evt_links": [
            [tokens(e.trigger), tokens(a.span), f"evt001arg01{a.role}"]
            for e in events
            for a in e.arguments
        ],
    }


def as_maven(events):
    listed = [
        {"type": e.type, "mention": [{"sent_id": 0, "offset": TOKENS[e.trigger]}]} for e in events
    ]
    return {"id": "a", "content": [{"sentence": TEXT, "tokens": WORDS}], "events": listed}


def as_casie(events):
    def offsets(span):
        return {"startOffset": span.start, "endOffset": span.end}

    listed = [
        {
            "subtype": e.type,
            "realis": "Generic" if e.attributes else "Actual",
            "nugget": offsets(e.trigger),
            "argument": [{"role": {"type": a.role}, **offsets(a.span)} for a in e.arguments],
        }
        for e in events
    ]
    return {"content": TEXT, "cyberevent": {"hopper": [{"events": listed}]}}


def held_by(format, events):
    """The part of these events that the format can say."""
    if format in ("doccano", "rams", "maven", "casie"):
        generic = format == "casie"
        events = [e.with_attributes(GENERIC if generic and e.attributes else {}) for e in events]
    if format == "rams":  # its links name a trigger, not an event
        return [*{event.trigger: event for event in events}.values()]
    return [event.with_arguments(()) for event in events] if format == "maven" else events


SAVED = {
    "jsonl": as_native,
    "brat": as_brat,
    "textee": as_textee,
    "duee": as_duee,
    "label-studio": as_label_studio,
    "doccano": as_doccano,
    "uima": as_uima,
    "rams": as_rams,
    "maven": as_maven,
    "casie": as_casie,
}


@pytest.mark.parametrize("format", READERS)
@SEEDED
@given(
    made=events(TOKENS, ("Fight", "fight"), ("Victim", "victim")),
    copies=st.integers(1, 2),
    schema=st.sampled_from([SCHEMA, replace(SCHEMA, attributes={})]),
)
def test_an_import_keeps_or_counts_everything(read, format, made, copies, schema):
    made = held_by(format, made)
    with TemporaryDirectory() as scratch:
        saved = SAVED[format](made)
        for copy in range(copies):
            (folder := Path(scratch, str(copy))).mkdir()
            if format == "brat":
                (folder / "a.txt").write_text(TEXT)
                (folder / "a.ann").write_text(saved)
            else:
                (folder / "a.json").write_text(json.dumps(saved))
        got = read(Path(scratch), schema=schema)
    assert (got.problems, len(got.rows)) == ([], 1)
    assert plus_lost(size_of(got.sentences), got.losses) == size(made * copies)
    asserted = {event.trigger for event in made if not is_negated(event)}
    assert all(is_negated(e) or e.trigger in asserted for e in got.sentences[0].events)


def is_negated(event):
    return ("Polarity", "negated") in (event.attributes or ())


def test_brat_events_that_become_equal_are_each_counted(read, save):
    save("a.txt", "Mia forces Rex and Bob and Tom to flee.\n")
    spans = {"Mia": 0, "forces": 4, "Rex": 11, "Bob": 19, "Tom": 27, "flee": 34}
    lines = [f"T{n}\tX {at} {at + len(w)}\t{w}\n" for n, (w, at) in enumerate(spans.items(), 1)]
    lines += [f"E{n}\tFlee:T6 Victim:T{n + 2}\n" for n in (1, 2, 3)]
    lines += [f"E{n + 3}\tFight:T2 Attacker:T1 Victim:E{n}\n" for n in (1, 2, 3)]
    got = read(save("a.ann", *lines), schema=SCHEMA)
    assert size_of(got.sentences) == (4, 5, 0)
    assert got.losses["event left out, because it repeats another"] == 2
    assert got.losses["argument left out, because it repeats another"] == 4


def test_each_further_part_of_a_discontinuous_argument_is_counted(read, save):
    save("a.txt", "a b c d e f")
    got = read(save("a.ann", "T1\tX 10 11\nT2\tX 0 1;4 5;8 9\nE1\tFight:T1 Victim:T2"))
    assert (size_of(got.sentences), [*got.losses.values()]) == ((1, 3, 0), [2])


# Exporting. Each function counts what the format's own users would load.

LINE = "Mia hits\nRex \x01."
SPANS = [(0, 3), (0, 4), (4, 8), (4, 9), (4, 12), (8, 12), (9, 12), (13, 14)]
# Keys that rows keep from the files they came in, and that other formats use.
EXTRAS = [{}, {"doc_key": 1, "event_list": 2}, {"event_mentions": 3, "tokens": 4, "data": {}}]


def in_dygie(folder):
    """Its loader keeps one type for each trigger, and one role for each trigger and span."""
    [listed] = json.loads((folder / "train.json").read_text())["events"]
    pairs = {(trigger[0], *argument[:2]) for trigger, *rest in listed for argument in rest}
    return len({trigger[0] for trigger, *_ in listed}), len(pairs), 0


def in_conll(folder):
    lines = (folder / "train.arguments.conll").read_text().split("\n")
    rows = [line.split("\t") for line in lines if line]
    return *(sum(row[column].startswith("B-") for row in rows) for column in (1, 2)), 0


def in_parquet(folder):
    [row] = pyarrow.parquet.read_table(folder / "train.parquet").to_pylist()
    for event in row["events"]:
        event["attributes"] = {k: v for k, v in (event["attributes"] or {}).items() if v}
    return size(events_from_json(row["events"]))


def in_table(header, *rows):
    numbers, roles = ([row[header.index(name)] for row in rows] for name in ("event", "role"))
    values = {(n, v) for n, row in zip(numbers, rows, strict=True) for v in row[-2:]}
    marked = sum(value in ("negated", "generic") for _, value in values)
    return len(set(filter(None, numbers))), sum(map(bool, roles)), marked


def in_csv(folder):
    with (folder / "train.csv").open(encoding="utf-8-sig", newline="") as file:
        return in_table(*csv.reader(file))


def in_excel(folder):
    return in_table(*openpyxl.load_workbook(folder / "train.xlsx").active.values)


LOADED = {
    "dygie": in_dygie,
    "conll": in_conll,
    "parquet": in_parquet,
    "csv": in_csv,
    "xlsx": in_excel,
}


@pytest.mark.parametrize("format", WRITERS)
@SEEDED
@given(made=events(SPANS, unique=True), extra=st.sampled_from(EXTRAS))
def test_an_export_keeps_or_counts_everything(read, format, made, extra):
    rows = [Sentence("a", "film", LINE, tuple(made), extra)]
    text = LINE.replace("\x01", "\ufffd") if format == "uima" else LINE
    with TemporaryDirectory() as scratch:
        written = write_dataset(Path(scratch), format, lambda s: rows * (s == "train"), SCHEMA)
        if format not in LOADED:
            back = read(Path(scratch), schema=SCHEMA)
            assert (back.problems, back.losses, back.sentences[0].text) == ([], {}, text)
        found = LOADED[format](Path(scratch)) if format in LOADED else size_of(back.sentences)
    assert plus_lost(found, written.report.counts()) == size(made)


def test_dygie_counts_a_trigger_s_second_type_and_keeps_a_shared_type_s_arguments(export, labelled):
    first, second = (("Fight", "hits", ("Victim", name)) for name in ("Rex", "Bob"))
    death = "Death", "hits", ("Victim", "Bob")
    folder, losses = export("dygie", labelled("Mia hits Rex, Bob.", first, death, second))
    row = json.loads((folder / "train.json").read_text())
    assert row["events"] == [[[[1, "Fight"], [2, 2, "Victim"], [4, 4, "Victim"]]]]
    assert plus_lost((0, 0, 0), losses) == (2, 1, 0)


@pytest.mark.parametrize("format", WRITERS)
def test_a_field_that_a_format_cannot_hold_is_counted(export, format):
    event = Event("Fight", Span(4, 8), (Argument("Victim", Span(9, 12), 0.5),), 0.5)
    _, losses = export(format, Sentence("a", "film", TEXT, (event,)))
    wanted = {"event's confidence left out", "argument's confidence left out"}
    assert wanted & losses.keys() == (set() if format == "jsonl" else wanted)
