import pytest

from annotator.corpus.models import Lane, Sentence, Stage
from annotator.importing.screening.figures import measure
from annotator.labelling.rounds import send_back
from tests.support import accept, add_sentences, event

FIRE = "Exchange of Fire"


@pytest.fixture
def counted(admin, run_jobs):
    def count():
        assert admin.post(f"{admin.base}/templates/screen").status_code == 202
        assert [job.state for job in run_jobs()] == ["done"]
        return admin.get(f"{admin.base}/templates").json()

    return count


def label(sentence, trigger, type=FIRE):
    accept(sentence, event(sentence.text, type, trigger))


def test_hits_and_precision(project, ann, counted):
    project.templates.create(type="Fight", pattern="guard 0/1")
    add_sentences(project, *(f"Guard {n} shoots, shoots." for n in range(6)), screened=True)
    for verdict in ("keep", "keep", "keep", "no_event"):
        ann.answer(queue="filter", verdict=verdict)
    right, wrong, _ = Sentence.objects.filter(stage=Stage.ANNOTATE)
    label(right, "shoots")
    label(wrong, "shoots", "Travel")
    shoot, guard = (template["figures"] for template in counted()["templates"])
    assert shoot == {
        "hits": 6,
        "alone": 4,
        "kept": 3,
        "discarded": 1,
        "accepted": 2,
        "right": 1,
        "precision": 0.75 * 0.5,
    }
    assert (guard["hits"], guard["alone"]) == (2, 0)


def test_recall_scales_the_sample_up_to_all_that_went_unmatched(project, counted):
    project.sample_share = 0.2
    project.save()
    hits = add_sentences(project, *(f"Guard {n} shoots." for n in range(20)), screened=True)
    rest = add_sentences(project, *(f"Guard {n} snipes." for n in range(80)), screened=True)
    assert counted()["report"]["recall"]["estimate"] is None
    sample = [sentence for sentence in rest if sentence.origin == "sample"]
    for sentence in hits[:4]:
        label(sentence, "shoots")
    label(sample[0], "snipes")
    for sentence in sample[1:8]:
        accept(sentence)
    # Neither of these was drawn at random, so neither counts as a miss.
    label(next(s for s in rest if s.stage == Stage.UNMATCHED), "snipes")
    label(add_sentences(project, "An imported row snipes.")[0], "snipes")

    report = counted()["report"]
    recall = report["types"][FIRE]
    assert recall["estimate"] == pytest.approx(20 / (20 + 80 / 8))
    assert recall["low"] < 0.5 and recall["high"] > 0.85
    assert (recall["caught"], recall["missed"], report["sample"]) == (4, 1, 8)
    assert report["types"]["Fight"]["estimate"] is None
    assert measure(project)["types"] == report["types"]


def test_recall_leaves_out_what_a_model_put_first_once_it_can(project):
    hits = add_sentences(project, *(f"Guard {n} shoots." for n in range(60)), screened=True)
    for sentence in hits:
        label(sentence, "shoots")
    Sentence.objects.update(lane=Lane.CONTROL)
    Sentence.objects.filter(pk__in=[s.pk for s in hits[:10]]).update(lane=Lane.CHOSEN)
    assert measure(project)["recall"]["caught"] == 50


def test_proposals_come_from_missed_triggers_in_training_films(project, admin, counted):
    texts = ["Mia Snipes at Rex.", "Rex sniped back.", "A snipe flies.", "Mia shoots."]
    one, two, bird, caught = add_sentences(project, *texts)
    label(one, "Snipes")
    label(two, "sniped")
    accept(bird)
    label(caught, "shoots")
    label(add_sentences(project, 'A stray " mark.')[0], '"')
    label(add_sentences(project, "Bo strafes.", film="held out", split="test")[0], "strafes")
    assert counted()["report"]["proposals"] == 1
    proposals = admin.post(f"{admin.base}/templates/proposals").json()
    assert proposals == [{"type": FIRE, "pattern": "snipe", "triggers": 2, "hits": 3}]
    admin.post(f"{admin.base}/templates", proposals[0])
    assert counted()["report"]["proposals"] == 0


def test_the_page_keeps_its_reader_blind_until_they_ask_for_proposals(project, admin, ann, counted):
    [sentence] = add_sentences(project, "Mia snipes.")
    label(sentence, "snipes")
    assert "snipe" not in str(counted())
    send_back(project, [sentence.pk], by=None)
    assert admin.get(f"{admin.base}/queues").json()["annotate"]["available"]
    assert admin.post(f"{admin.base}/templates/proposals").json()
    assert admin.next() is None


def test_open_answers_and_labels_under_review_count_for_nothing(project, ann, counted):
    answered, reopened = add_sentences(project, "Mia shoots and snipes.", "Rex shoots and snipes.")
    label(reopened, "snipes")
    ann.answer(event(answered.text, FIRE, "snipes"))
    send_back(project, [reopened.pk], by=None)
    overview = counted()
    assert overview["templates"][0]["figures"]["accepted"] == overview["report"]["proposals"] == 0


def test_figures_say_when_they_are_stale(project, admin, ann, counted, django_assert_num_queries):
    url = f"{admin.base}/templates"
    add_sentences(project, "Mia shoots.", screened=True)
    assert not counted()["stale"]
    ann.answer(queue="filter", verdict="keep")
    with django_assert_num_queries(6):
        assert admin.get(url).json()["stale"]
    counted()
    admin.put(f"{url}/{project.templates.get().pk}", {"type": FIRE, "pattern": "fire"})
    overview = admin.get(url).json()
    assert (overview["stale"], overview["templates"][0]["figures"]) == (True, None)


def test_a_count_follows_an_edit_before_and_after_its_screening(project, admin, run_jobs):
    add_sentences(project, "Mia zorbles.", "Mia shoots Rex.", "It is dark.", screened=True)
    add_sentences(project, "Rex shoots Mia.")
    assert measure(project)["matched"] == 2
    admin.post(f"{admin.base}/templates", {"type": "Fight", "pattern": "zorble"})
    assert measure(project)["matched"] == 3
    run_jobs()
    assert measure(project)["matched"] == 3
