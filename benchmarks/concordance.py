"""Time the concordance and the list of inconsistent words in a large project.

python -m benchmarks.concordance DATASET [SENTENCES]

It uses the project of `large_project` in the database at hand, and builds it if it is not there.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from annotator.commands.database import open_database

open_database()

from django.db import transaction  # noqa: E402
from rest_framework.test import APIClient  # noqa: E402

from annotator.accounts.models import User  # noqa: E402
from annotator.labelling.labels import store_labels  # noqa: E402
from annotator.labelling.models import Label, Source  # noqa: E402
from annotator.quality import word_index  # noqa: E402
from benchmarks.large_project import find_or_build  # noqa: E402

REPEATS = 7
PAGES = (
    "words/inconsistent",
    "words?q=shoot",
    "words?q=walk",
    "words?q=hand&marked=not",
    "words?q=he&marked=filler",
    "words?q=the+door",
    "words?q=out+of+the+room",
    "words?q=the",
    "words?q=the&page=1000",
)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU milliseconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def main(dataset: Path, sentences: int = 1_000_000) -> None:
    project = find_or_build(dataset, sentences)
    labels = Label.objects.filter(project=project)
    if unread := word_index.unread(project).count():
        wall, cpu = timed(partial(word_index.catch_up, project))
        print(f"Indexed {unread:,} labels in {wall / 1000:.0f} s ({cpu / 1000:.0f} s of CPU)")
    client = APIClient(HTTP_HOST="127.0.0.1")
    client.force_authenticate(User.objects.get(username="admin"))

    def get(page: str) -> dict:
        response = client.get(f"/api/projects/{project.slug}/{page}")
        assert response.status_code == 200, response.content
        return response.json()

    def show(name: str, times: list[tuple[float, float]]) -> None:
        wall, cpu = map(median, zip(*times, strict=True))
        print(f"{name:58} {wall:6.0f} ms {cpu:6.0f} ms of CPU", flush=True)

    def after_new_labels(page: str, start: int) -> tuple[float, float]:
        """The worst case: the request has as many labels to read as it takes on."""
        ids = labels.order_by("pk").values_list("pk", flat=True)[start : start + 200]
        with transaction.atomic():
            emptied = [(label.sentence, ()) for label in labels.filter(pk__in=list(ids))]
            store_labels(project, emptied, Source.IMPORTED)
            times = timed(partial(get, page))
            transaction.set_rollback(True)
        return times

    print(f"{labels.count():,} labels. Medians of {REPEATS}:")
    with transaction.atomic():  # so that the admin is left as blind as before
        for page in PAGES:
            uses = get(page).get("total")
            name = page if uses is None else f"{page} ({uses:,} uses)"
            show(name, [timed(partial(get, page)) for _ in range(REPEATS)])
        for page in PAGES[:2]:
            times = [after_new_labels(page, 200 * n) for n in range(REPEATS)]
            show(f"{page}, just after 200 labels changed", times)
        transaction.set_rollback(True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
