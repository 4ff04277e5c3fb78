"""What version 0.1 knew of skips, sightings and suggestions survives the upgrade."""

from datetime import UTC, datetime

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotator.corpus.models import Sentence
from annotator.labelling.models import Assignment, Exclusion, Suggestion
from annotator.labelling.sightings import Knowledge
from annotator.projects.models import Member


@pytest.fixture
def old_tables(transactional_db):
    """The models as they were before revisions and sightings."""
    MigrationExecutor(connection).migrate([("labelling", "0003_plain_names")])
    loader = MigrationExecutor(connection).loader
    yield loader.project_state(list(loader.applied_migrations)).apps
    call_command("migrate", verbosity=0)


def test_old_records_of_who_saw_what_become_sightings(old_tables):
    def add(model, **values):
        return old_tables.get_model(model).objects.create(**values)

    def day(number):
        return datetime(2026, 1, number, tzinfo=UTC)

    project = add("projects.Project", slug="old", schema_text="{}")
    film = add("corpus.Film", project=project, document="film", split="train")
    script = add("corpus.Script", project=project, film=film)
    place = {"project": project, "film": film, "script": script, "lane": 0, "rank": 0}
    early, relabelled, late, _ = (
        add("corpus.Sentence", text=text, digest=digest, **place)
        for text, digest in (("early", 1), ("relabelled", 2), ("late", 3), ("twin", 3))
    )
    people = {}
    for name, seen_at in (("last", day(6)), ("first", day(2)), ("judge", None), ("reader", None)):
        people[name] = add("accounts.User", username=name)
        add("projects.Member", project=project, user=people[name], labels_seen_at=seen_at)
    empty = {"events": [], "schema_version": 1}
    for sentence, at in ((early, day(1)), (relabelled, day(4)), (late, day(5))):
        add("labelling.Label", project=project, sentence=sentence, at=at, **empty)
    add("labelling.PastLabel", sentence=relabelled, at=day(1), **empty)
    judge = {"user": people["judge"], "queue": "annotate"}
    add("labelling.Bar", sentence=late, saw_answers=True, **judge)
    add("labelling.Bar", sentence=early, saw_answers=False, **judge)
    add("labelling.FilmView", film=film, user=people["reader"])
    add("labelling.Suggestion", sentence=early, **empty)
    shown = {"suggestion": [], "assisted": True, "model_version": 1, "schema_version": 1}
    lease = {"project": project, "round": 1, "expires_at": day(1)}
    add("labelling.Assignment", sentence=relabelled, **lease, **shown, **judge)

    call_command("migrate", verbosity=0)

    def texts(name, what):
        knowledge = Knowledge.of(Member.objects.get(user__username=name))
        return {sentence.text for sentence in Sentence.objects.filter(what(knowledge))}

    everything = {"early", "relabelled", "late", "twin"}
    assert texts("first", Knowledge.saw_answers) == {"early", "relabelled"}
    assert texts("last", Knowledge.saw_answers) == everything
    assert texts("judge", Knowledge.saw_answers) == {"late", "twin"}
    assert texts("judge", Knowledge.saw_suggestion) == {"relabelled"}
    assert texts("reader", Knowledge.saw_answers) == set()
    assert texts("reader", Knowledge.saw_suggestion) == everything
    assert Exclusion.objects.get().sentence_id == early.pk
    assert Suggestion.objects.get().source == "import"
    assert Assignment.objects.get().suggestion_source == "model"
