"""The five places that count accepted labels, read without recording that anyone saw them."""

import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from rest_framework.test import APIClient

from annotator.accounts.models import User
from annotator.browsing.sheet import columns_of, event_rows, linked_films
from annotator.labelling.models import Label
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator
from annotator.releases.exporting import export_labels
from annotator.releases.freezing import write_release
from annotator.releases.models import Release
from extraction.events import SPLITS
from extraction.formats.native import read_dataset


def five_counts(project):
    """For each place, its sentences and its events by type. None: it gives no such figure.

    The dashboard and the timeline are None for events while they hide a sealed label.
    """
    project = Project.objects.get(pk=project.pk)
    with TemporaryDirectory() as scratch, transaction.atomic():
        counts = {
            **_on_pages(project),
            "sheet": _in_sheet(project),
            "export": _in_export(project, Path(scratch, "export")),
            "card": _on_card(project, Path(scratch, "release")),
        }
        transaction.set_rollback(True)
    return counts


def assert_counts_agree(project):
    """Returns the accepted labels and their events by type."""
    counts = five_counts(project)
    (exported, types, left_out), card = counts.pop("export"), counts.pop("card")
    assert card == (exported, types, left_out), (card, exported, types, left_out)
    labels, events = counts["dashboard"][0], counts["sheet"][1]
    assert labels == Label.objects.live(project).count() == exported + left_out, counts
    assert (types <= events) if left_out else (types == events), (types, counts)
    for place, (own_labels, own_events) in counts.items():
        assert own_labels in (None, labels) and own_events in (None, events), (place, counts)
    return labels, dict(events)


def _on_pages(project):
    reader = User.objects.create(username="the reader of counts")
    Member.objects.create(project=project, user=reader, role="admin")
    client = APIClient()
    client.force_authenticate(reader)

    def get(path, **query):
        response = client.get(f"/api/projects/{project.slug}/{path}", query)
        assert response.status_code == 200, response.content
        return response.json()

    overview, balance = get("dashboard"), get("dashboard/balance")
    assert overview["accepted"] == overview["funnel"][-1]["sentences"]
    assert overview["accepted"] == get("datasets")["accepted"]
    assert overview["accepted"] == get("sentences", labelled=True)["total"]
    types = +Counter({row["name"]: row["count"] for row in balance["types"]})
    pages = range(1, get("films")["pages"] + 1)
    films = [film for page in pages for film in get("films", page=page)["films"]]
    timelines = [get(f"films/{film['id']}") for film in films]
    assert [film["sentences"] for film in films] == [film["sentences"] for film in timelines]
    events = sum((Counter(s["accepted"]) for film in timelines for s in film["scenes"]), Counter())
    return {
        "dashboard": (overview["accepted"], None if balance["sealed"] else types),
        "film": (
            sum(film["accepted"] for film in films),
            None if any(film["sealed"] for film in timelines) else events,
        ),
    }


def _in_sheet(project):
    rows = (
        dict(zip(columns_of(project.schema), row, strict=True))
        for story in linked_films(project.films.all(), Translator(project), suggestions=False)
        for row in event_rows(story)
    )
    return None, Counter(row["event"] for row in rows if row["status"] == "accepted")


def _in_export(project, folder):
    folder.mkdir()
    losses = export_labels(project, "jsonl", folder).report.counts()
    dataset = read_dataset(folder)
    sentences = [sentence for split in SPLITS for sentence in getattr(dataset, split)]
    types = Counter(event.type for sentence in sentences for event in sentence.events)
    return len(sentences), types, sum(losses.values())


def _on_card(project, folder):
    folder.mkdir()
    write_release(folder, Release(project=project, name="counts", text=False, answers=False))
    card = (folder / "README.md").read_text().replace("\\", "")
    rows = {
        name: sum(int(cell.replace(",", "")) for cell in cells)
        for name, *cells in re.findall(
            r"(?m)^\| ([^|]+) \| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \|$", card
        )
    }
    left_out = re.search(r"in another split: ([\d,]+)", card)
    types = +Counter({name: rows[name] for name in project.schema.event_types})
    return rows["Sentences"], types, int(left_out[1].replace(",", "")) if left_out else 0
