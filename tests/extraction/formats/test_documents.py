"""Documents and attributes, in the formats of other corpora."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from extraction.attributes import READY_MADE
from extraction.formats.schemas import load_schema
from extraction.formats.standoff import Standoff
from extraction.schema import movie_schema

SCHEMA = replace(movie_schema(), attributes=READY_MADE)
TEXT = "🔥 Mia waits. She never hits Rex.  Rex runs.\n\nBob fires. Tom dies.\n"
A1 = "T1\tHero 2 5\tMia\nT2\tHero 13 16\tShe\nT3\tDog 28 31\tRex\nT4\tHero 45 48\tBob\n"
A2 = (
    "T5\tFight 23 27\thits\nT6\tDeath 60 64\tdies\nE1\tFight:T5 Attacker:T2 Victim:T3\n"
    "E2\tDeath:T6 Victim:T4\nM1\tNegation E1\nR1\tOwns Arg1:T2 Arg2:T3\n*\tEquiv T1 T2\n"
)
ROWS = ["🔥 Mia waits.", "She never hits Rex.", "Rex runs.", "Bob fires. Tom dies."]


@pytest.fixture
def corpus(save):
    save("in/a.txt", TEXT), save("in/a.a1", A1)
    return save("in/a.a2", A2).parent


def carried(sentences):
    own = [Standoff.of(sentence) for sentence in sentences]
    types = {entity.id: (entity.type, entity.spans) for each in own for entity in each.entities}
    relations = {(r.type, *map(types.get, r.members)) for each in own for r in each.relations}
    return sorted(types.values()), relations


def test_paragraphs_are_cut_except_where_an_event_crosses(read, corpus):
    got = read(corpus, schema=SCHEMA)
    assert (got.problems, got.losses, [s.text for s in got.sentences]) == ([], {}, ROWS)
    assert got.sentences[1].events[0].attributes == (("Polarity", "negated"),)
    assert read(*corpus.iterdir(), schema=SCHEMA).sentences == got.sentences


def test_a_schema_is_drawn_with_attributes_and_a_narrow_conf_is_widened(corpus, save):
    conf = "[events]\nFight Victim:Dog\n[attributes]\nForce Arg:Fight, Value:Low|High\n"
    save("in/annotation.conf", conf)
    schema = load_schema(corpus)
    assert schema.event_types == {"Fight": ("Victim", "Attacker"), "Death": ("Victim",)}
    assert schema.attributes_of("Death") == {"Polarity": ("asserted", "negated")}
    assert schema.attributes["Force"] == ("unspecified", "Low", "High")


@pytest.mark.parametrize("format", ["brat", "uima", "uima-json", "textee"])
def test_a_document_comes_back_with_its_entities_and_relations(read, export, corpus, format):
    rows = read(corpus, schema=SCHEMA).sentences
    folder, losses = export(format, *rows, schema=SCHEMA)
    back = read(folder, schema=SCHEMA)
    assert (back.problems, back.losses, back.sentences) == ([], {}, rows)
    entities, relations = carried(rows)
    held = {each for each in relations if format != "textee" or each[0] == "Owns"}
    assert carried(back.sentences) == (entities, held)
    assert sum(losses.values()) == len(relations - held)


def test_a_document_with_a_sentence_missing_is_written_without_it(read, export, corpus):
    first, _, *rest = read(corpus, schema=SCHEMA).sentences
    folder, losses = export("brat", first, *rest, schema=SCHEMA)
    assert read(folder, schema=SCHEMA).sentences == [first, *rest]
    assert [what.split()[0] for what in losses] == ["document", "relation"]


def test_oneie_gets_sentences_with_every_key_that_its_loader_reads(read, export, corpus):
    folder, _ = export("oneie", *read(corpus, schema=SCHEMA).sentences, schema=SCHEMA)
    row = json.loads((folder / "train.json").read_text("utf-8").splitlines()[1])
    assert (row["sent_id"], row["token_lens"]) == ("a-2", [1, 1, 2, 1, 1])
    assert row["pieces"][2:4] == ["hit", "##s"]
    assert {entity["mention_type"] for entity in row["entity_mentions"]} == {"UNK"}
    assert [end["role"] for end in row["relation_mentions"][0]["arguments"]] == ["Arg-1", "Arg-2"]


@pytest.mark.parametrize(
    "keys",
    [
        {"negated": True},
        {"polarity": "NEG"},
        {"polarity": False},
        {"attributes": {"Negation": True}},
        {"attributes": {"Polarity": "negated"}},
    ],
)
def test_no_spelling_of_negation_becomes_an_asserted_event(read, save, keys):
    event = {"type": "Fight", "trigger": {"start": 4, "end": 8}, **keys}
    path = save("a.jsonl", {"text": "Mia hits Rex.", "events": [event]})
    assert (read(path).problems, read(path).events) == ([], [])
    assert read(path, schema=SCHEMA).sentences[0].events[0].attributes == (("Polarity", "negated"),)


@pytest.mark.parametrize(
    ("answers", "events", "settled"),
    [
        ({"annotation/ann": 2, "annotation/bo": 2, "annotation/cy": 0}, 2, True),
        ({"annotation/ann": 2, "annotation/bo": 1}, 1, False),
        ({"annotation/ann": 2, "curation/CURATION_USER": 1}, 1, True),
        ({"annotation/INITIAL_CAS": 0}, 0, False),
    ],
)
def test_an_inception_project_gives_one_answer_for_each_document(
    read, export, labelled, tmp_path, answers, events, settled
):
    marks = [("Fight", "hits", ("Victim", "Rex")), ("Death", "dies")]
    with zipfile.ZipFile(path := tmp_path / "project.zip", "w") as project:
        project.writestr("exportedproject.json", "{}")
        for name, count in answers.items():
            stage, user = name.split("/")
            folder, _ = export("uima", labelled("Mia hits Rex, who dies.", *marks[:count]))
            with zipfile.ZipFile(inner := tmp_path / "inner.zip", "w") as archive:
                archive.write(folder / "TypeSystem.xml", "TypeSystem.xml")
                archive.write(folder / "train/00001-harbour.xmi", f"{user}.xmi")
            project.write(inner, f"{stage}/night.txt/{user}.zip")
            shutil.rmtree(folder)
    got = read(path)
    assert (got.problems, len(got.events)) == ([], events)
    assert [(row.sentence.document, row.settled) for row in got.rows] == [("night", settled)]


def test_rams_does_not_say_that_its_other_sentences_have_no_event(read, save):
    row = {
        "doc_key": "d",
        "sentences": [["Rain", "."], ["Mia", "waits"], ["She", "hits"]],
        "evt_triggers": [[5, 5, [["Fight", 1.0]]]],
        "gold_evt_links": [[[5, 5], [2, 2], "evt001arg01attacker"]],
    }
    got = read(save("dev.jsonlines", row))
    assert [s.text for s in got.sentences] == ["Mia waits She hits"]
    assert got.events == [("Fight", "hits", {("Attacker", "Mia")})]


def test_maven_keeps_which_mentions_are_one_event(read, save, export):
    content = [{"sentence": text, "tokens": text.split()} for text in ("Mia hits", "The blow")]
    mentions = [{"sent_id": n, "offset": [1, 2]} for n in (0, 1)]
    row = {"id": "m", "content": content, "events": [{"type": "Fight", "mention": mentions}]}
    got = read(save("a.jsonl", row))
    assert [trigger for _, trigger, _ in got.events] == ["hits", "blow"]
    assert "*\tCoreference E1 E2" in (export("brat", *got.sentences)[0] / "train/m.ann").read_text()


def test_older_doccano_calls_its_text_data(read, save):
    got = read(save("a.jsonl", {"id": 1, "data": "Mia hits Rex.", "label": [[4, 8, "Fight"]]}))
    assert got.events == [("Fight", "hits", set())]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n", "WebAnno TSV"),
        ("annotation_ser/a.txt/ann.ser", "\0", "secondary format"),
        ("a.apf.xml", '<?xml version="1.0"?>\n<source_file>', "ACE"),
        ("a.xmi", "<xmi:XMI/>", "TypeSystem.xml"),
        ("a.json", '{"%FEATURE_STRUCTURES": 3}', "cannot be read as a UIMA CAS"),
    ],
)
def test_what_cannot_be_read_is_named(read, save, tmp_path, name, content, words):
    save(f"in/{name}", content)
    assert words in read(tmp_path / "in").problems[0]


def test_a_schema_comes_back_from_brat_with_its_renamed_negation(export):
    schema = replace(
        SCHEMA, attributes={"Truth": ("true", "untrue")}, negating={"Truth": ("untrue",)}
    )
    folder, _ = export("brat", schema=schema)
    assert load_schema(folder / "annotation.conf").negates(("Truth", "untrue"))
