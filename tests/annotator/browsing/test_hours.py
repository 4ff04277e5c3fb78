import csv
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from django.utils import timezone
from openpyxl import load_workbook

from annotator.administration.people import remove_member
from annotator.labelling.linking.models import LinkAnswer, LinkAssignment
from annotator.labelling.models import Annotation, Label
from annotator.labelling.rounds import queue_audit
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences


def hours(admin, query=""):
    response = admin.get(f"{admin.base}/hours?{query}")
    assert response.status_code == 200, response.content
    return {person["name"]: person for person in response.json()["people"]}


def test_every_kind_of_work_counts(project, admin, ann, bo, cy):
    [sentence] = add_sentences(project, EXAMPLE, screened=True)
    bo.answer(queue="filter", verdict="keep", seconds=2)
    first = ann.answer(seconds=10)
    ann.submit(first, SHOOTS, seconds=5)  # a correction
    bo.answer(seconds=86_400)  # a script that sat on its lease
    cy.answer(SHOOTS, queue="adjudicate", seconds=30)
    admin.post(f"{admin.base}/practice/sentences", {"sentences": [sentence.pk]})
    ann.post(f"{ann.base}/practice", {"sentence": sentence.pk, "events": [], "seconds": 7})
    admin.put(f"{admin.base}/practice/people/{ann.user.pk}", {"passed": False})
    queue_audit(project, sentence.pk, "Check.")
    admin.answer(SHOOTS, queue="audit", seconds=8)
    add_sentences(project, "Rex hides.")
    admin.post(f"{admin.base}/pilots", {"name": "First", "size": 1})
    [item] = ann.get(f"{ann.base}/pilots/work").json()["sentences"]
    ann.post(f"{ann.base}/pilots/work/{item['id']}", {"events": [], "seconds": 11})
    scene = LinkAssignment.objects.create(
        project=project, film=sentence.film, user=cy.user, sentences=[], expires_at=timezone.now()
    )
    LinkAnswer.objects.create(
        assignment=scene, events={}, schema_version=1, proposals_shown=True, seconds=40
    )
    remove_member(cy.member, by=None)

    people = hours(admin)
    done = {
        (name, kind): (each["answers"], each["seconds"])
        for name, person in people.items()
        for kind, each in person["kinds"].items()
        if each["answers"]
    }
    assert done == {
        ("admin", "audit"): (1, 8),
        ("ann", "annotate"): (1, 15),
        ("ann", "pilot"): (1, 11),
        ("ann", "practice"): (1, 7),
        ("bo", "filter"): (1, 2),
        ("bo", "annotate"): (1, 600),
        ("cy", "adjudicate"): (1, 30),
        ("cy", "link"): (1, 40),
    }
    assert people["ann"]["seconds"] == 33 and not people["cy"]["active"]


@pytest.mark.parametrize(
    "zone, day", [("UTC", "03-31"), ("Asia/Calcutta", "04-01"), ("America/New_York", "03-31")]
)
def test_a_day_is_that_of_the_time_zone(project, admin, ann, zone, day):
    add_sentences(project, EXAMPLE)
    ann.answer(seconds=9)
    Annotation.objects.update(at=datetime(2026, 3, 31, 23, 30, tzinfo=UTC))
    for each in "03-31", "04-01":
        found = hours(admin, f"first=2026-{each}&last=2026-{each}&zone={zone}")
        assert found["ann"]["seconds"] == 9 * (each == day)


def test_bad_ranges_are_refused(admin):
    ranges = ["first=2026-02-02&last=2026-02-01", "last=9999-12-31", "first=soon"]
    for query in *ranges, "zone=Mars", "zone=Europe", "zone=/UTC":
        assert admin.get(f"{admin.base}/hours?{query}").status_code == 400, query


def test_the_sheet_has_numbers_to_pay_from_and_no_formula(project, admin):
    add_sentences(project, EXAMPLE)
    Person(project, "@SUM").answer(seconds=90)

    def sheet(type):
        return admin.get(f"{admin.base}/hours/sheet?type={type}&zone=Asia/Tokyo").getvalue()

    rows = {
        row["person"]: row for row in csv.DictReader(sheet("csv").decode("utf-8-sig").split("\n"))
    }
    assert (rows["'@SUM"]["active hours"], rows["'@SUM"]["time zone"]) == ("0.025", "Asia/Tokyo")
    name, *cells = next(
        r for r in load_workbook(BytesIO(sheet("xlsx"))).active if r[0].value == "@SUM"
    )
    assert (name.data_type, cells[4].value) == ("s", 0.025)


def test_the_forecast_gives_the_hours_left_without_paused_films(project, admin, ann, bo):
    add_sentences(project, *(f"{EXAMPLE} {n}" for n in range(5)))
    ann.answer(seconds=100), bo.answer(seconds=80)
    for model in Annotation, Label:
        model.objects.update(at=timezone.now() - timedelta(1))
    paused, done = add_sentences(project, "Rex hides.", "Mia runs.", film="paused")
    accept(done)
    admin.put(f"{admin.base}/films/{paused.film_id}/priority", {"order": "paused"})
    found = admin.get(f"{admin.base}/hours").json()
    assert (found["forecast"]["remaining"], found["hours_left"]) == (4, pytest.approx(0.2))
    assert found["forecast"]["finish"] == str(timezone.localdate() + timedelta(4))
