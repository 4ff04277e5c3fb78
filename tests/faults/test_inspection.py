"""The fault run's checks can fail."""

from dataclasses import replace

from annotator.jobs.models import Job
from annotator.labelling.models import Annotation, Assignment, Label
from tests.faults.inspection import violations
from tests.faults.people import Receipt
from tests.support import EXAMPLE, SHOOTS, add_sentences


def test_planted_faults_are_found(project, ann, bo, cy):
    def found(*receipts):
        return {name for name, count in violations(receipts).items() if count}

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
    assert found() == {"doubled", "wrong_labels", "own_judges", "third_votes", "unended_jobs"}
