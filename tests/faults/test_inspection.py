"""The fault run's checks can fail."""

from collections import Counter
from dataclasses import replace

from annotator.jobs.models import Job
from annotator.labelling.linking.models import ConfirmedLinks
from annotator.labelling.models import Annotation, Assignment, Label
from annotator.learning.models import LearningState, StarterModel
from annotator.quality.models import WordUse
from annotator.quality.word_index import catch_up
from tests.annotator.linkers import confirm_next, linking_film
from tests.faults.inspection import violations
from tests.faults.people import Ledger, Receipt
from tests.support import EXAMPLE, SHOOTS, add_sentences


def test_planted_faults_are_found(project, ann, bo, cy):
    def found(*receipts):
        return {name for name, count in violations(Ledger([*receipts])).items() if count}

    add_sentences(project, EXAMPLE)
    first, _, _ = ann.answer(), bo.answer(SHOOTS), cy.answer(queue="adjudicate")
    annotation = Annotation.objects.get(assignment=first["id"])
    receipt = Receipt(first["id"], "", [], annotation.pk)
    assert found(receipt) == set()
    assert found(replace(receipt, annotation=0)) == {"lost", "not_counted"}

    annotation.pk = None
    annotation.save()
    Label.objects.update(events=[SHOOTS])
    Assignment.objects.filter(user=cy.user).update(user=ann.user, round=2)
    Assignment.objects.filter(user=bo.user).update(user=ann.user, round=3)
    Job.objects.create(project=project, kind="echo", queue="light")
    Assignment.objects.update(assisted=True)
    assert found() == {
        *("doubled", "wrong_labels", "own_judges", "third_votes", "unended_jobs"),
        *("both_assisted", "wrong_label_index"),
    }


def test_planted_faults_in_the_other_work_are_found(project, ann, monkeypatch):
    def found(**acknowledged):
        return {name for name, count in violations(Ledger(**acknowledged)).items() if count}

    linking_film(project, monkeypatch)
    once = Counter([confirm_next(ann)["id"]])
    catch_up(project)
    assert found(links=once) == set()
    assert found(links=once + once, corrections={1: 1}) == {"lost_links", "lost_corrections"}

    ConfirmedLinks.objects.all().delete()
    WordUse.objects.first().delete()
    Job.objects.create(project=project, kind="retrain", queue="model", state="done")
    starter = StarterModel.objects.create(folder="starter/gone")
    LearningState.objects.update_or_create(project=project, defaults={"starter": starter})
    add_sentences(project, "Nobody has read this.")
    assert found() == {
        *("doubled_links", "links_not_in_force", "wrong_word_index"),
        *("lost_or_doubled_models", "models_without_files", "never_suggested"),
    }
