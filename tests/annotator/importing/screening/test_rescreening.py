from annotator.corpus.initial_stage import project_screen, stored_matches
from annotator.corpus.models import Lane, Origin, Sentence
from annotator.importing.lock import import_lock
from annotator.importing.screening import scanning
from annotator.importing.screening.models import Report
from annotator.jobs.models import Job
from tests.support import add_sentences


def places():
    return list(Sentence.objects.order_by("pk").values_list("stage", "origin"))


def replace_template(project, admin, pattern):
    url = f"{admin.base}/templates/{project.templates.get().pk}"
    assert admin.put(url, {"type": "Fight", "pattern": pattern}).status_code == 200


def test_untouched_sentences_follow_an_edit(project, admin, ann, run_jobs, monkeypatch):
    monkeypatch.setattr(scanning, "CHUNK", 2)
    add_sentences(project, "Mia shoots.", "Rain.", "Rex kicks.", screened=True)
    replace_template(project, admin, "kick")
    [job] = run_jobs()
    assert job.result["moved"] == 2
    assert places() == [("unmatched", ""), ("unmatched", ""), ("filter", "template")]
    assert ann.next("filter")["sentence"]["matches"] == [{"type": "Fight", "start": 4, "end": 9}]


def test_work_begun_or_done_stays(project, admin, ann, bo, run_jobs):
    add_sentences(project, *(f"Guard {n} shoots." for n in range(5)), screened=True)
    ann.answer(queue="filter", verdict="keep")
    ann.answer(queue="filter", verdict="no_event")
    leased, released = ann.next("filter"), bo.next("filter")
    bo.post(f"/api/assignments/{released['id']}/release")
    begun = Sentence.objects.filter(assignments__isnull=False)
    before = list(begun.order_by("pk").values("stage", "origin", "taken", "lane"))
    replace_template(project, admin, "kick")
    run_jobs()
    assert list(begun.order_by("pk").values(*before[0])) == before
    assert len(before) == 4
    assert Sentence.objects.get(assignments=None).stage == "unmatched"
    assert ann.submit(leased, verdict="keep").status_code == 200


def test_sentences_that_templates_did_not_bring_in_stay(project, admin, run_jobs):
    _, chosen = add_sentences(project, "Rex kicks.", "Rain.")
    Sentence.objects.filter(pk=chosen.pk).update(origin=Origin.MODEL)
    replace_template(project, admin, "kick")
    run_jobs()
    assert places() == [("annotate", "direct"), ("annotate", "model")]


def test_the_random_sample_is_the_one_that_a_fresh_import_would_draw(project, admin, run_jobs):
    project.sample_share = 0.3
    project.save()
    texts = [f"Guard {n} {verb}." for n in range(30) for verb in ("shoots", "kicks")]
    add_sentences(project, *texts, screened=True)
    Sentence.objects.filter(lane=Lane.CHOSEN).update(rank=-5)
    replace_template(project, admin, "kick")
    run_jobs()
    edited = list(Sentence.objects.order_by("pk").values_list("stage", "origin", "lane"))
    assert not Sentence.objects.filter(origin=Origin.SAMPLE, rank__lt=0).exists()
    fresh = add_sentences(project, *texts, film="again", screened=True)
    assert edited == [(s.stage, s.origin, s.lane) for s in fresh]
    assert ("annotate", "sample", Lane.CONTROL) in edited


def test_a_job_overtaken_by_an_edit_leaves_the_work_to_the_next(
    project, admin, run_jobs, monkeypatch
):
    add_sentences(project, "Rex kicks.", "Rex eats.", screened=True)
    replace_template(project, admin, "kick")
    real = scanning.Matcher.matches_in

    def edited_meanwhile(matcher, rows):
        monkeypatch.setattr(scanning.Matcher, "matches_in", real)
        replace_template(project, admin, "eat")
        return real(matcher, rows)

    monkeypatch.setattr(scanning.Matcher, "matches_in", edited_meanwhile)
    run_jobs()
    assert [job.result for job in Job.objects.order_by("pk")] == [
        {"moved": 0, "superseded": True},
        {"moved": 1, "superseded": False},
    ]
    assert places() == [("unmatched", ""), ("filter", "template")]
    assert Report.objects.get().figures["templates"][0][1] == "eat"


def test_stored_matches_are_those_of_a_fresh_screen_after_each_change(project, admin, run_jobs):
    texts = "Mia shoots.", "Rex KICKS and shoots.", "Rex ｋｉｃｋｓ.", "Mia ate.", "Rain."
    add_sentences(project, *texts, screened=True)
    add_sentences(project, "Zoe shoots.")
    url = f"{admin.base}/templates"
    for change in (
        lambda: admin.post(f"{url}/screen"),
        lambda: admin.post(url, {"type": "Fight", "pattern": "<someone> kick"}),
        lambda: admin.put(
            f"{url}/{project.templates.last().pk}", {"type": "Fight", "pattern": "eat"}
        ),
        lambda: admin.delete(f"{url}/{project.templates.first().pk}"),
    ):
        assert change().status_code < 300
        run_jobs()
        assert not project.templates.filter(unapplied__gt=0).exists()
        screen = project_screen(project)
        for text, stored in Sentence.objects.values_list("text", "matches"):
            assert (stored and [*map(tuple, stored)]) == stored_matches(screen.matches(text))


def test_an_import_that_a_change_overtook_is_screened_again(project, admin, run_jobs):
    with import_lock(project):
        replace_template(project, admin, "kick")
        run_jobs()
        [late] = add_sentences(project, "Rex kicks.", screened=True)
        Sentence.objects.filter(pk=late.pk).update(stage="unmatched", origin="", matches=None)
    run_jobs()
    assert places() == [("filter", "template")]
