from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotator.learning.models import Candidate
from annotator.learning.state import state_of
from tests.support import add_sentences


def test_the_live_model_settings_and_shortlist_of_the_first_version_survive(
    transactional_db, project, install
):
    live = install()
    [sentence] = add_sentences(project, "Mia runs.")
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
    assert (state.live, state.retrain_every, state.labels_at_retrain) == (live, 30, 170)
    assert list(Candidate.objects.values_list("priority", "features")) == [(2.5, [1])]
