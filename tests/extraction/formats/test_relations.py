import json

import pytest

from extraction.formats.schemas import load_schema

TEXT = "🔥 Mia hits Rex."
HIT = [("Fight", "hits", {("Attacker", "Mia"), ("Victim", "Rex")})]


def doccano(shift=0, trigger="Fight"):
    spans = [(2, 5, "Person"), (6, 10, trigger), (11, 14, "Person")]
    return {
        "text": TEXT,
        "entities": [
            {"id": n, "start_offset": start + shift, "end_offset": end + shift, "label": label}
            for n, (start, end, label) in enumerate(spans)
        ],
        "relations": [
            {"from_id": 1, "to_id": 0, "type": "Attacker"},
            {"from_id": 1, "to_id": 2, "type": "Victim"},
        ],
    }


def answer(victim="Victim", **keys):
    def span(key, start, words, label):
        value = {"start": start, "end": start + len(words), "text": words, "labels": [label]}
        return {"id": key, "type": "labels", "to_name": "line", "value": value}

    result = [
        *(
            span("a", 2, "Mia ", "Attacker"),
            span("b", 6, "hits", "Fight"),
            span("c", 11, "Rex", "P"),
        ),
        {"type": "relation", "from_id": "a", "to_id": "b", "direction": "right"},
        {"type": "relation", "from_id": "c", "to_id": "b", "direction": "left", "labels": [victim]},
    ]
    return {"result": result, **keys}


def task(*annotations, **keys):
    data = {"line": TEXT, "reel": "two"}
    return json.dumps([{"id": 7, "data": data, "annotations": annotations, **keys}])


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "UTF-16 units"])
def test_doccano_offsets_land_on_their_words(read, save, shift):
    got = read(save("all.jsonl", doccano(shift)))
    assert got.events == HIT
    assert got.losses == ({"row's offsets converted from UTF-16 units": 1} if shift else {})


def test_a_schema_is_drawn_from_the_sources_of_relations(save):
    assert load_schema(save("all.jsonl", doccano())).event_types == {
        "Fight": ("Attacker", "Victim")
    }


def test_an_unknown_type_with_known_roles_is_refused(read, save):
    assert "no event type 'Brawl'" in read(save("all.jsonl", doccano(trigger="Brawl"))).problems[0]


def test_spans_of_another_schema_do_not_become_answers_of_no_event(read, save):
    got = read(save("all.jsonl", {"text": TEXT, "label": [[2, 5, "PER"]]}))
    assert "none is the trigger" in got.problems[0]


def test_label_studio_roles_come_from_the_relation_or_the_span(read, save):
    got = read(save("export.json", task(answer(), answer("Weapon", was_cancelled=True))))
    assert (got.events, got.rows[0].settled) == (HIT, True)
    assert (got.sentences[0].id, got.sentences[0].extra["reel"]) == ("7", "two")
    assert got.losses == {"label trimmed of the white space at its edge": 1}


@pytest.mark.parametrize(
    ("saved", "settled"),
    [
        (task(answer(), answer()), True),
        (task(answer("Weapon"), answer()), False),
        (task(answer(ground_truth=True), answer("Weapon")), True),
        (task(predictions=[answer()]), False),
    ],
)
def test_only_an_undisputed_annotation_is_settled(read, save, saved, settled):
    got = read(save("export.json", saved))
    assert (got.events, got.rows[0].settled) == (HIT, settled)


def test_label_studio_offsets_are_checked_against_their_words(read, save):
    got = read(save("export.json", task(answer()).replace('"start": 6', '"start": 4')))
    assert got.problems[0].startswith("export.json, line 1, task 7: The offsets 4-10 cut")


def test_json_min_says_what_to_export_instead(read, save):
    got = read(save("min.json", {"text": TEXT, "label": [], "annotator": 1, "annotation_id": 1}))
    assert "Export as JSON" in got.problems[0]
