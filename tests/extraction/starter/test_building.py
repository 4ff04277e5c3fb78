import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from click.testing import CliRunner

from extraction.commands import main
from extraction.errors import InputError
from extraction.prediction.model import Model
from extraction.schema import Schema, movie_schema
from extraction.starter.building import Starter
from extraction.starter.lines import Adaptation, AdaptedPredictor
from extraction.training.learning import Materials, learn
from extraction.training.recipe import Recipe
from tests.extraction.toy import SCHEMA, toy_sentences


class Stopped(Exception):
    pass


@pytest.fixture
def starter(tiny_encoder, tmp_path):
    return Starter(encoder=str(tiny_encoder), root=tmp_path)


def test_two_builders_at_once_train_one_model(starter):
    phrases = []
    with ThreadPoolExecutor(2) as pool:
        builds = [pool.submit(starter.build, lambda _, said: phrases.append(said)) for _ in "ab"]
        assert {build.result() for build in builds} == {starter.folder}
    assert phrases.count("Starting the trainer") == 1
    assert Model.load(starter.folder).network.config.taught_by.keys() == {"starter"}


def test_a_stopped_build_leaves_no_model_and_can_be_run_again(starter):
    def stop(share, phrase):
        if share > 0.5:
            raise Stopped

    with pytest.raises(Stopped):
        starter.build(stop)
    assert not starter.folder.exists()
    assert Model.load(starter.build()).schema == movie_schema()
    assert [path for path in starter.root.iterdir() if path.is_dir()] == [starter.folder]


def test_other_sentences_or_settings_make_another_model(starter, tmp_path, monkeypatch):
    others = replace(starter, seed=1), replace(starter, stage="quick"), Starter(root=tmp_path)
    folders = {starter.folder, *(other.folder for other in others)}
    (tmp_path / "own.txt").write_text("Nothing happens.\n")
    monkeypatch.setenv("SCENEMARK_STARTER_SENTENCES", str(tmp_path))
    assert len({*folders, starter.folder}) == 5


def test_a_home_that_cannot_be_written_is_named(starter, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be kept in"):
        replace(starter, root=tmp_path / "file" / "starter").build()


def test_predict_needs_no_project_and_builds_once(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("SCENEMARK_HOME", str(tmp_path))
    monkeypatch.setenv("SCENEMARK_ENCODER", str(tiny_encoder))
    script = tmp_path / "barn.fountain"
    script.write_text("INT. BARN - DAY\n\nMia hits Rex.\n")
    first, second = (CliRunner().invoke(main, ["predict", "starter", str(script)]) for _ in "ab")
    assert json.loads(first.stdout)["text"] == "Mia hits Rex."
    assert "Building the starter" in first.stderr and not second.stderr
    assert second.stdout == first.stdout


def renamed_schema():
    """Fight is now Brawl, with gunfire merged into it, and most other types are gone."""
    names = {"Fight": "Brawl", "Exchange of Fire": "Brawl"}
    roles = {"Aggressor": "person", "Victim": "person", "Prop": "item"}
    schema = Schema(("person", "item"), roles, {"Brawl": tuple(roles), "Dance": ("Prop",)})
    return Adaptation(schema, lambda events: schema.adopt(events, names, {"Attacker": "Aggressor"}))


def test_the_starter_follows_renamed_and_merged_types(starter):
    adaptation = renamed_schema()
    renaming, teaching = adaptation.renaming(), adaptation.teaching(1)
    assert {old for old, new in renaming.types.items() if new} == {"Fight", "Exchange of Fire"}
    assert (renaming.roles["Attacker"], renaming.roles["Weapon"]) == ("Aggressor", None)
    # It never looked for dances or props, so its sentences must not teach that they have none.
    assert teaching.known(adaptation.schema) == [[True, True, True, False], [False] * 4]
    model = Model.load(starter.build())
    model.decoder = replace(model.decoder, triggers=replace(model.decoder.triggers, shift=20))
    (prediction,) = AdaptedPredictor(model, adaptation).predict(["Mia hits Rex."])
    assert {event.type for event in prediction.events} == {"Brawl"}


def test_it_suits_english_schemas_that_it_mostly_knows():
    movie = Adaptation(movie_schema())
    assert movie.suits("en") and not movie.suits("zh")
    assert not Adaptation(Schema(("thing",), {}, {"Merger": ()})).suits("en")


def test_retraining_builds_on_it_in_another_schema(starter, tmp_path):
    starter.build()
    foundation = starter.foundation(Adaptation(SCHEMA))
    materials = Materials(SCHEMA, toy_sentences(40), toy_sentences(20, seed=1), foundation)
    report = learn(materials, tmp_path / "model", Recipe())
    assert report.taught_by.keys() == {"starter"} and report.encoder == starter.encoder
    assert Model.load(tmp_path / "model").schema == SCHEMA
