import zipfile
from io import BytesIO

from annotator.corpus.models import Sentence, Stage
from annotator.learning import evidence
from annotator.learning.evidence import Evidence, gather_evidence
from extraction.training import course
from extraction.training.teaching import Teaching
from tests.annotator.learning.studio import get, label, retrain, toys, wait


def texts(sentences):
    return {each.text for each in sentences}


def test_only_training_text_that_nobody_ruled_out_may_teach(project, ann, monkeypatch, tmp_path):
    own, dev, test, ruled_out, kept = (toys(5, batch) for batch in "adtnk")
    wait(project, own + dev[:1] + test[:1])  # a training film repeats some held-out text
    wait(project, dev, film="dev film", split="dev")
    wait(project, test, film="test film", split="test")
    for sentences, stage in ((ruled_out, Stage.NO_EVENT), (kept[:1], Stage.FILTER)):
        Sentence.objects.filter(pk__in=[r.pk for r in wait(project, sentences)]).update(stage=stage)
    filtered = ann.next("filter")
    assert (
        ann.post(f"/api/assignments/{filtered['id']}/submit", {"verdict": "keep"}).status_code
        == 200
    )
    offered = [Teaching("llm", own + dev + test + ruled_out)]
    monkeypatch.setattr(evidence, "llm_teaching", lambda project: offered)

    gather_evidence(project, [], for_teacher=100).save(tmp_path)
    found = Evidence.load(tmp_path)
    assert set(found.unlabelled) == texts(own + kept[:1])
    assert found.with_event == [kept[0].text]
    assert [(each.source, texts(each.sentences)) for each in found.teaching] == [
        ("llm", texts(own))
    ]
    assert gather_evidence(project, [], for_teacher=0).unlabelled == []


def test_a_teacher_and_an_llm_teach_but_their_labels_are_not_kept(
    project, admin, settings, monkeypatch, tiny_encoder, briefly, run_jobs
):
    label(project, toys(60))
    label(project, toys(60, "d"), film="dev film", split="dev")
    wait(project, toys(30, "u") + (by_llm := toys(10, "m")))
    monkeypatch.setattr(evidence, "llm_teaching", lambda project: [Teaching("llm", by_llm)])
    monkeypatch.setitem(course.FAST_ENCODERS, "en", (str(tiny_encoder), None))
    monkeypatch.setitem(course.STRONG_ENCODERS, "en", str(tiny_encoder))
    monkeypatch.setattr(course, "FEWEST_UNLABELLED", 10)
    without_time = get(admin, "learning")["estimate"]
    settings.RETRAIN_MINUTES = 10
    with_time = get(admin, "learning")["estimate"]
    assert (without_time["unlabelled"], with_time["unlabelled"]) == (0, 40)
    assert with_time["seconds"] > without_time["seconds"]

    retrain(admin, run_jobs)
    assert get(admin, "learning")["live"]["taught_by"] == {"llm": 10, "teacher": 30}
    response = admin.get(f"{admin.base}/models/1/labels")
    with zipfile.ZipFile(BytesIO(b"".join(response.streaming_content))) as archive:
        labelled = b"".join(archive.read(n) for n in archive.namelist() if n.endswith(".jsonl"))
    assert not any(text.encode() in labelled for text in texts(by_llm))
    slowness = project.models.get().report["slowness"]
    assert abs(get(admin, "learning")["estimate"]["seconds"] - slowness * with_time["seconds"]) < 2
