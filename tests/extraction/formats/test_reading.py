import json
import zipfile

import pytest

from extraction.errors import InputError
from extraction.formats import archives, records
from extraction.formats.native import read_sentences
from extraction.formats.schemas import load_schema

HIT = {
    "type": "Fight",
    "trigger": {"start": 4, "end": 8, "text": "hits"},
    "arguments": [{"role": "Attacker", "start": 0, "end": 3}],
}
ROWS = [
    {"id": "007", "text": "Zoë hits Rex.", "events": [HIT]},
    {"id": "008", "text": "Rain.", "events": []},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.replace("\n", "\r\n\r\n"),
        LINES.replace("\n", "\r"),
        LINES.replace("\n", "\n\ufeff"),  # files with a byte-order mark, joined
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "".join(json.dumps(row, indent=2) for row in ROWS),
    ],
)
def test_every_way_of_saving_json_reads_alike(read, save, saved):
    got = read(save("saved/rows.json", saved))
    assert (got.problems, got.sentences) == ([], read(save("rows.jsonl", LINES)).sentences)


def test_a_language_model_s_code_fence_is_skipped(read, save):
    got = read(save("rows.jsonl", f"```json\n{LINES}```\n"))
    assert (got.problems, len(got.rows)) == ([], 2)


def test_other_encodings_are_refused_not_guessed(read, save):
    got = read(save("rows.jsonl", LINES.encode("cp1252")))
    assert got.problems == ["rows.jsonl is not Unicode text. Save it as UTF-8."]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"text": "Rain."\n', "not JSON"),
        ('{"text": "Mia \\ud83d runs", "events": []}\n', "half an emoji"),
        ('{"text": "Mia \\u0000 runs", "events": []}\n', "NUL"),
        ('{"text": "Rain.", "note": {"by": "\\ud83d"}}\n', "half an emoji"),
        ('{"text": "Rain.", "score": NaN}\n', "Write null"),
        ("42\n", "must be a JSON object"),
        ({"text": "Mia kicks Rex.", "events": [HIT]}, "cut 'kick', but its text is 'hits'"),
        ({"text": "Mia hits.", "events": [{**HIT, "type": "Dance"}]}, "no event type 'Dance'"),
        ({"text": "Mia hits.", "event_list": []}, "in the format duee, not jsonl"),
        ({"id": "007", "text": "Sun.", "events": []}, "also has the id '007'"),
        (
            {"text": "Mia hits.", "events": [{"type": "Fight", "trigger": {}, "args": []}]},
            "'args' in place of 'arguments'",
        ),
    ],
)
def test_each_problem_is_named_by_file_and_line(read, save, row, cause):
    got = read(save("rows.jsonl", ROWS[0], row, ROWS[1], row))
    assert [problem.split(":")[0] for problem in got.problems] == [
        "rows.jsonl, line 2",
        "rows.jsonl, line 4",
    ]
    assert cause in got.problems[0]
    assert [sentence.id for sentence in got.sentences] == ["007", "008"]


def test_a_fault_in_pretty_json_is_on_its_own_line(read, save):
    got = read(save("rows.json", '[\n{\n "id": 1,\n "text": Rain\n}\n]'))
    assert got.problems == ["rows.json, line 4: This is not JSON (invalid character)."]


def test_an_array_cut_short_is_refused(save):
    with pytest.raises(InputError, match="cut short"):
        list(read_sentences(save("rows.json", json.dumps(ROWS)[:-1])))


def test_limits_are_refused_by_name(read, save, monkeypatch):
    assert "nested too deeply" in read(save("deep.json", '{"a":' * 100_000)).problems[0]
    monkeypatch.setattr(records, "MAX_RECORD", 1000)
    assert "more than 1,000" in read(save("long.json", {"text": "a" * 200_000})).problems[0]


def test_a_row_without_events_is_not_an_answer_of_no_event(read, save):
    got = read(save("rows.jsonl", {"text": "Sun."}, ROWS[1]))
    assert [row.settled for row in got.rows] == [False, True]


def test_whatever_is_changed_or_left_out_is_counted(read, save):
    events = [{**HIT, "type": "fight"}, {**HIT, "note": "sure"}]
    got = read(
        save("rows.jsonl", {"text": "Mia hits.", "events": events}, {"text": " "}, *ROWS * 2)
    )
    assert got.events[0] == ("Fight", "hits", {("Attacker", "Mia")})
    assert got.losses == {
        "event's own extra keys left out": 1,
        "'fight' read as 'Fight'": 1,
        "event left out, because it repeats another": 1,
        "argument left out, because it repeats another": 1,
        "event left out, because its row repeats an earlier one": 1,
        "argument left out, because its row repeats an earlier one": 1,
        "row with no text left out": 1,
        "row left out, because it repeats an earlier one": 2,
    }


def test_a_dataset_folder_gives_only_its_split_files(read, save, tmp_path):
    for name in ("test.jsonl", "train.jsonl", "valid.jsonl", "passes/first.jsonl", "notes.jsonl"):
        save(name, ROWS[0])
    assert [row.split for row in read(tmp_path).rows] == ["train", "dev", "test"]


@pytest.mark.parametrize(
    ("name", "split"),
    [("duee_dev.json", "dev"), ("contest.jsonl", None), ("train_and_dev.jsonl", None)],
)
def test_a_file_name_gives_its_split(read, save, name, split):
    assert read(save(name, ROWS[0])).rows[0].split == split


def test_a_zip_reads_like_its_folder_and_has_a_limit(read, tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "set.zip", "w") as archive:
        archive.writestr("set/dev.jsonl", LINES)
        archive.writestr("__MACOSX/set/._dev.jsonl", b"\0\5")
    assert [row.where for row in read(path).rows] == ["dev.jsonl, line 1", "dev.jsonl, line 2"]
    monkeypatch.setattr(archives, "MAX_UNPACKED", 10)
    with pytest.raises(InputError, match="more than the limit"):
        read(path)


def test_duee_reads_offsets_and_counts_aliases(read, save):
    argument = {"role": "Victim", "argument": "韩梅", "argument_start_index": 4, "alias": ["她"]}
    event = {"event_type": "Fight", "trigger": "打", "trigger_start_index": 2}
    row = {"id": "a", "text": "李雷打了韩梅。", "event_list": [{**event, "arguments": [argument]}]}
    got = read(save("news.json", row, {"id": "b", "text": "下雨。"}))
    assert got.events == [("Fight", "打", {("Victim", "韩梅")})]
    assert [row.settled for row in got.rows] == [True, False]
    assert got.losses == {"argument's aliases left out": 1}


def oneie(trigger, *arguments, **keys):
    entities = [{"id": f"e{n}", "start": n, "end": n + 1} for n in (0, 2, 4)]
    pairs = [{"entity_id": key, "role": role} for role, key in arguments]
    mention = {"event_type": "Fight", "trigger": trigger, "arguments": pairs}
    return {"doc_id": "d", "entity_mentions": entities, "event_mentions": [mention], **keys}


def test_oneie_tokens_are_found_in_the_text(read, save):
    keys = {"tokens": ["Mia", "hits", "Rex", "'s", "dog"], "sentence": "Mia  hits Rex's dog"}
    got = read(save("a.json", oneie({"start": 1, "end": 2}, ("Victim", "e4"), **keys)))
    assert got.sentences[0].text == keys["sentence"]
    assert got.events == [("Fight", "hits", {("Victim", "dog")})]
    assert (got.losses, len(got.sentences[0].extra["standoff"]["entities"])) == ({}, 2)
    shifted = oneie({"start": 2, "end": 3, "text": "hits"}, **keys)
    assert "are 'Rex', but the text is 'hits'" in read(save("b.json", shifted)).problems[0]


def test_a_whole_document_is_cut_except_where_an_event_crosses(read, save):
    parts = [[[0, 0], "Mia waits"], [[0, 0], "Rex kicks"], [[0], "Rain"]]
    tokens = ["Mia", "waits", "Rex", "kicks", "Rain"]
    row = oneie({"start": 3, "end": 4}, ("Victim", "e0"), tokens=tokens, sentences=parts)
    got = read(save("a.jsonl", row))
    assert [(s.id, s.text) for s in got.sentences] == [
        ("d-1", "Mia waits Rex kicks"),
        ("d-3", "Rain"),
    ]
    assert got.events == [("Fight", "kicks", {("Victim", "Mia")})]


def test_a_schema_is_drawn_from_labels(save):
    event = {**HIT, "type": "Slap", "arguments": [{"role": "Start time", "start": 0, "end": 3}]}
    drawn = load_schema(save("rows.jsonl", {"text": "Mia hits.", "events": [event, HIT]}))
    assert drawn.event_types == {"Slap": ("Start time",), "Fight": ("Attacker",)}
    assert drawn.roles == {"Start time": "time", "Attacker": "other"}
    with pytest.raises(InputError, match="no event to draw one from"):
        load_schema(save("empty.jsonl", ROWS[1]))
