import shutil
import threading

import pytest
from django.db import connection

from extraction.training.recipe import Recipe
from tests.annotator.learning.studio import label, toys
from tests.extraction import toy


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return toy.save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def project(db, monkeypatch, tiny_encoder):
    from annotator.administration.projects import create_project
    from annotator.core import files

    monkeypatch.setenv("SCENEMARK_ENCODER", str(tiny_encoder))
    yield create_project("toys", by=None, name="Toys", audit_share=0, schema=toy.SCHEMA)
    for folder in ("models", "passing/jobs"):
        files.remove_folder(folder)


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory, tiny_encoder):
    from extraction.training.train import train

    folder = tmp_path_factory.mktemp("model")
    recipe = Recipe(encoder=str(tiny_encoder), parser="none", epochs=12)
    return folder, train(toy.SCHEMA, toys(120), toys(60, "d"), folder, recipe)


@pytest.fixture
def install(project, toy_model, tmp_path):
    """Call it to add a good model as the next version and make it live, with no training."""
    from annotator.core import files
    from annotator.learning import sources, training_data
    from annotator.learning.models import ModelVersion
    from annotator.learning.scores import breakdown
    from annotator.learning.versions import make_live

    label(project, toys(120))
    label(project, toys(60, "d"), film="dev film", split="dev")
    folder, report = toy_model
    shutil.copytree(folder, tmp_path / "stored/model")
    training_data.freeze(project, tmp_path / "stored/labels", Recipe(), [], start_from=None)

    def add():
        version = project.models.count() + 1
        model = ModelVersion.objects.create(
            project=project,
            version=version,
            folder=f"models/{project.pk}/installed{version}",
            schema_version=1,
            labels=120,
            hours=0,
            held_out_scenes=False,
            report=report.to_json(),
            breakdown=breakdown([], 1),
        )
        files.store_folder(tmp_path / "stored", model.folder)
        on_dev = {each.text: each.events for each in toys(60, "d")}
        sources.store_reading(project, "model", on_dev, schema_version=1, number=version)
        make_live(project, version, by=None)
        return model

    return add


@pytest.fixture
def briefly(monkeypatch):
    """One epoch from nothing makes a poor model, and quickly."""
    from extraction.training import train

    plan = train.make_plan
    monkeypatch.setattr(train, "make_plan", lambda _, *a, **k: plan(Recipe(epochs=1), *a, **k))


@pytest.fixture
def answerer(transactional_db):
    """A thread in place of the process that answers questions, which would load torch again."""
    from annotator.jobs.lifecycle import report_in
    from annotator.learning.trying.answering import Answerer

    def serve():
        own = Answerer()
        while not stopping.wait(0.02):
            own.answer_next()
        connection.close()

    report_in("model@here", "model", "CPU")
    stopping, thread = threading.Event(), threading.Thread(target=serve)
    thread.start()
    yield
    stopping.set()
    thread.join()
