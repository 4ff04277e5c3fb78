"""Made-up labelled sentences that a tiny encoder can learn."""

from dataclasses import replace
from string import ascii_lowercase

from annotator.corpus.models import Sentence, Stage
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Source
from tests.extraction.toy import toy_sentences
from tests.support import add_sentences


def toys(count, batch="a"):
    """Each ends in a word of its own, so no two have the same text."""
    words = (f"{batch}{a}{b}" for a in ascii_lowercase for b in ascii_lowercase)
    made = toy_sentences(count, seed=batch)
    return [replace(each, text=f"{each.text} {next(words)}") for each in made]


def wait(project, sentences, **options):
    return add_sentences(project, *(each.text for each in sentences), **options)


def label(project, sentences, **options):
    rows = wait(project, sentences, **options)
    events = (each.events for each in sentences)
    store_labels(project, list(zip(rows, events, strict=True)), Source.IMPORTED)
    Sentence.objects.filter(pk__in=[row.pk for row in rows]).update(stage=Stage.ACCEPTED)
    return rows


def get(admin, path):
    response = admin.get(f"{admin.base}/{path}")
    assert response.status_code == 200, response.content
    return response.json()


def retrain(admin, run_jobs, **body):
    """Returns the retrain's job, once it and all that it started have run."""
    response = admin.post(f"{admin.base}/retrain", body)
    assert response.status_code == 202, response.content
    jobs = run_jobs()
    assert [job.error for job in jobs] == [""] * len(jobs)
    return next(job for job in jobs if job.pk == response.json()["id"])
