"""Time next-and-submit with priorities set, against a twin project that has none.

python -m benchmarks.priorities [SENTENCES]

It makes two projects of that many sentences in the database at hand, so give it an empty
SCENEMARK_HOME. Requests to the two take turns, so that both meet the same noise.
"""

import sys
import time
from statistics import fmean, median

from annotator.commands.database import open_database

open_database()

from django.db.models import F  # noqa: E402
from rest_framework.test import APIClient  # noqa: E402

from annotator.administration.people import find_or_add_user, set_role  # noqa: E402
from annotator.administration.projects import create_project  # noqa: E402
from annotator.core.rows import insert  # noqa: E402
from annotator.corpus.initial_stage import place  # noqa: E402
from annotator.corpus.models import Film, Lane, Script, Sentence, Visibility  # noqa: E402
from annotator.corpus.priorities import Order  # noqa: E402
from annotator.importing.priorities import MOST_OPEN, set_priority  # noqa: E402
from annotator.importing.storing import new_sentence  # noqa: E402
from annotator.projects.models import Project  # noqa: E402

ROUNDS, WARM_UP = 150, 15
SHARES = {"paused": 0.5, "reserved": 0.3, "first": 0.05, "rest": 0.1, "dev": 0.05}
WORKERS, OTHERS = ("ann", "bo"), ("cy", "dee")


def add_film(project: Project, name: str, sentences: int) -> Film:
    split = "dev" if name == "dev" else "train"
    film = project.films.create(document=name, title=name, split=split)
    script = Script.objects.create(project=project, film=film, visibility=Visibility.LIVE)
    rows = [new_sentence(script, film, f"Mia hides in {name} {n}.") for n in range(sentences)]
    for row in rows:
        place(row, project, None)
    insert(rows)
    return film


def build(slug: str, sentences: int) -> Project:
    """The films that will be paused and reserved lie at the head of the queue."""
    project = create_project(slug, by=None, audit_share=0)
    for name in (*WORKERS, *OTHERS):
        set_role(project, find_or_add_user(name), "annotator", by=None)
    for name, share in SHARES.items():
        add_film(project, name, int(share * sentences))
    head = Sentence.objects.filter(project=project, film__document__in=("paused", "reserved"))
    head.exclude(lane=Lane.HELD_OUT).update(rank=F("rank") - 2)
    return project


def compare(case: str, projects: list[Project]) -> None:
    clients = [APIClient(HTTP_HOST="127.0.0.1") for _ in WORKERS]
    for client, name in zip(clients, WORKERS, strict=True):
        client.force_authenticate(find_or_add_user(name))
    times: dict[str, list[float]] = {project.slug: [] for project in projects}
    for turn in range(WARM_UP + ROUNDS):
        for slug in sorted(times, reverse=bool(turn % 2)):
            start = time.process_time()
            for client in clients:  # the first opens a sentence, and the second finishes it
                held = client.post(f"/api/projects/{slug}/queues/annotate/next").json()
                done = client.post(f"/api/assignments/{held['id']}/submit", {"events": []}, "json")
                assert done.status_code == 200, done.content
            times[slug].append(1000 * (time.process_time() - start) / len(clients))
    plain, steered = (each[WARM_UP:] for each in times.values())
    ratio = median(b / a for a, b in zip(plain, steered, strict=True))
    means = f"{fmean(plain):5.2f} ms and {fmean(steered):5.2f} ms of CPU"
    print(f"{case:48} {means}, median ratio {ratio:.2f}", flush=True)


def main(sentences: int = 50_000) -> None:
    projects = [build(slug, sentences) for slug in ("plain", "steered")]
    films = {film.document: film for film in projects[1].films.all()}
    compare("No priorities in either", projects)

    start = time.process_time()
    set_priority(films["paused"], Order.PAUSED, (), by=None)
    print(f"Pausing {films['paused'].sentences.count():,} took {time.process_time() - start:.1f} s")
    others = [find_or_add_user(name).pk for name in OTHERS]
    set_priority(films["reserved"], Order.USUAL, others, by=None)
    compare("A paused and a reserved film at the head", projects)
    set_priority(films["first"], Order.FIRST, (), by=None)
    compare("The same, and one film first", projects)
    set_priority(films["first"], Order.USUAL, (), by=None)
    for number in range(MOST_OPEN - 1):
        set_priority(add_film(projects[1], f"done-{number}", 0), Order.FIRST, (), by=None)
    compare(f"The same, and {MOST_OPEN - 1} first films with nothing left", projects)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
