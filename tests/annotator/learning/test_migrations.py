from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotator.learning.models import Candidate
from annotator.learning.state import state_of
from tests.support import accept, add_sentences


def test_the_live_model_settings_and_shortlist_of_the_first_version_survive(
    transactional_db, project, install
):
    live = install()
    [sentence] = add_sentences(project, "Mia runs.")
    replaced = project.label_set.first().sentence
    accept(replaced)
    project.models.update(created_at=timezone.now())
    accept(replaced)  # only this one is new to the model
    MigrationExecutor(connection).migrate([("learning", "0002_model_choice")])
    try:
        loader = MigrationExecutor(connection).loader
        old = loader.project_state(list(loader.applied_migrations)).apps
        old.get_model("learning.Learner").objects.update(retrain_every=30, labels_at_retrain=170)
        old.get_model("learning.Contender").objects.create(
            sentence_id=sentence.pk, project_id=project.pk, model_version=1, worth=2.5, facts=[1]
        )
    finally:
        call_command("migrate", verbosity=0)
    state = state_of(project)
    assert (state.live, state.retrain_every, state.labels_at_retrain) == (live, 30, 171)
    assert list(Candidate.objects.values_list("priority", "features")) == [(2.5, [1])]
