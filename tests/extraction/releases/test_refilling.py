"""The stored sample was frozen by format version 1, and every later version must open it."""

import json
from pathlib import Path

import pytest

from extraction.errors import InputError
from extraction.formats.archives import unpack
from extraction.formats.native import read_dataset
from extraction.releases.comparing import compare
from extraction.releases.layout import opened
from extraction.releases.refilling import refill

SAMPLE = Path(__file__).parent / "format-1.zip"
SCRIPT = """EXT. HARBOUR - NIGHT

Rain hammers the quay. Mia grabs the fire
axe and hits Rex. Zoë's boat waits.

MIA
Stay down.

INT. BOAT - DAWN

Zoë sails to the island.
"""
TEXTS = ["Mia grabs the fire axe and hits Rex.", "Zoë's boat waits.", "Zoë sails to the island."]


@pytest.fixture
def filled(tmp_path):
    def filled(script, release=SAMPLE):
        (path := tmp_path / "my copy.txt").write_text(script, "utf-8")
        (out := tmp_path / "out").mkdir()
        return out, refill(release, [path], out).report.counts()

    return filled


def texts(folder):
    return [sentence.text for sentence in read_dataset(folder).train]


def test_the_stored_sample_is_refilled_to_a_whole_release(filled):
    out, losses = filled(SCRIPT)
    assert (texts(out), losses) == (TEXTS, {})
    (hit,) = read_dataset(out).train[0].to_json()["events"]
    assert [argument["text"] for argument in hit["arguments"]] == ["Mia", "fire axe", "Rex"]
    with opened(out) as (_, manifest), opened(SAMPLE) as (bare, _):
        assert (manifest["text"], (out / "parquet/train.parquet").exists()) == (True, True)
        assert compare(bare, out)["sentences"]["unchanged"] == 3


def test_a_copy_typeset_and_cut_differently_still_fits(filled):
    out, losses = filled(SCRIPT.replace("Zoë's", "ZOË’S").replace("quay. Mia", "quay; Mia"))
    assert texts(out) == [TEXTS[0], "ZOË’S boat waits.", TEXTS[2]]
    assert losses == {"sentence whose letter case, quotes or dashes differ": 1}


def test_a_sentence_that_another_draft_lacks_is_counted(filled):
    out, losses = filled(SCRIPT.replace("the island", "the reef"))
    assert texts(out) == TEXTS[:2]
    assert losses == {"sentence of harbour left out: no script holds it": 1}


def test_the_wrong_script_is_refused(filled):
    with pytest.raises(InputError, match="hold none of its sentences"):
        filled("INT. KITCHEN - DAY\n\nToast burns.\n")


def test_a_changed_file_or_a_later_format_is_refused(filled, tmp_path):
    (tmp_path / "release").mkdir()
    folder = unpack(SAMPLE, tmp_path / "release", "sample")
    (folder / "dev.jsonl").write_text("{}\n")
    with pytest.raises(InputError, match=r"dev\.jsonl .* has changed"), opened(folder):
        pass
    (folder / "release.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="Upgrade Scenemark"):
        filled(SCRIPT, folder)


def test_a_comparison_names_the_values_that_a_schema_gained(filled):
    out, _ = filled(SCRIPT)
    schema = json.loads((out / "schema.json").read_text()) | {
        "attributes": {"Tense": ["now", "past"]}
    }
    (out / "schema.json").write_text(json.dumps(schema))
    with opened(SAMPLE) as (bare, _):
        added = ["value now of Tense", "value past of Tense"]
        assert compare(bare, out)["schema"] == {"added": added, "removed": []}
