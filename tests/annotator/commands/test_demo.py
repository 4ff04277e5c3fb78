import zipfile
from collections import Counter

from django.core.files.storage import default_storage

from annotator.commands.demo import ADMIN, RULE, SLUG, seed_demo
from annotator.corpus.models import Sentence
from annotator.labelling.leases import hold
from annotator.labelling.linking.agreement import LinkAgreement
from annotator.labelling.linking.leases import Desk
from annotator.labelling.models import Label, Queue
from annotator.labelling.offers import Eligibility, first_offer
from annotator.projects.models import Member, Project
from annotator.quality.pilots.answering import to_answer
from annotator.quality.pilots.models import PilotAnswer


def test_the_demo_has_enough_to_train_on_and_work_in_every_queue(db):
    seed_demo()
    seed_demo()
    assert Sentence.objects.count() == 183
    assert Label.objects.count() >= 100
    types = Counter(event["type"] for label in Label.objects.all() for event in label.events)
    assert len(types) == 12
    admin = Member.objects.get(project__slug=SLUG, user__username=ADMIN)
    assert all(first_offer(Eligibility.of(admin), queue, lock=False) for queue in Queue.values)
    assert Member.objects.count() == 3
    assert (len(to_answer(admin)), PilotAnswer.objects.filter(blind=True).count()) == (6, 12)
    assert hold(admin, Queue.ANNOTATE)[0].suggestion_source == "template"
    assert Desk(admin).has_offer() and LinkAgreement(admin.project).scenes == 1


def test_the_demo_has_a_new_rule_a_correction_a_mistake_and_a_release(db, settings, run_jobs):
    settings.DEMO = True
    seed_demo()
    run_jobs()
    project = Project.objects.get()
    assert project.guidelines_version == 2 and RULE in project.guidelines
    assert project.corrections.get().labels.count() == 2
    types = Counter(
        (label.sentence.text[event["trigger"]["start"] : event["trigger"]["end"]], event["type"])
        for label in Label.objects.all()
        for event in label.events
    )
    assert (types["runs", "Chase"], types["gives", "Conversation"]) == (0, 2)
    assert types["gives", "Handover"] > 0
    with zipfile.ZipFile(default_storage.open(project.releases.get().file)) as release:
        assert "whose labels are model-labelled" in release.read("demo-v1/README.md").decode()
