"""How soon fresh suggestions reach the head of the queue after 200 new labels.

    python -m benchmarks.learning_refresh DATASET

It first trains a model on --labels sentences. One person annotates all through the quick retrain.
"""

import json
import time
from pathlib import Path
from statistics import quantiles

import click

from benchmarks.installation import Caller, installation
from benchmarks.learning_project import SLUG, LearningProject
from extraction.events import Json, events_to_json
from extraction.formats.native import read_dataset

NEW_LABELS = 200
THINKING_SECONDS = 0.5


def annotate(person: Caller, answers: dict[str, list[Json]]) -> float:
    """Returns the milliseconds that the person waited."""
    time.sleep(THINKING_SECONDS)
    began = time.perf_counter()
    assignment = person.next()
    person.submit(assignment, answers[assignment["sentence"]["text"]])
    return 1000 * (time.perf_counter() - began)


def was_shown(admin: Caller, version: int) -> bool:
    shown = admin.call("GET", f"{admin.project}/models")["suggestions"]["by_version"]
    return any(row["version"] == version for row in shown)


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--labels", default=500, show_default=True)
def main(dataset: Path, labels: int) -> None:
    data = read_dataset(dataset)
    new, waiting = data.train[labels : labels + NEW_LABELS], data.train[labels + NEW_LABELS :]
    answers = {each.text: events_to_json(each.events, each.text) for each in waiting}
    with installation() as served:
        project = LearningProject(served, dataset)
        admin, person = project.admin, served.person("person", SLUG)
        admin.call("PATCH", admin.project, json={"annotations_per_sentence": 1})
        project.add(data.train[:labels], labelled=True)
        project.add(data.dev, "dev", labelled=True)
        project.add(waiting, labelled=False)
        project.retrain()
        project.add(new, labelled=True)
        project.wait_for_suggestions()
        quiet = [annotate(person, answers) for _ in range(40)]

        began, busy = time.monotonic(), []
        job = admin.call("POST", f"{admin.project}/retrain", json={"quick": True})
        while admin.is_running(job):
            busy.append(annotate(person, answers))
        trained = time.monotonic() - began
        model = admin.call("GET", f"{admin.project}/models/2")
        admin.call("POST", f"{admin.project}/models/2/live")  # if worse, it is timed all the same
        while not was_shown(admin, 2):
            busy.append(annotate(person, answers))
        fresh = time.monotonic() - began
    p95 = {name: quantiles(own, n=20)[-1] for name, own in (("quiet", quiet), ("busy", busy))}
    result = {
        "encoder": model["encoder"],
        "seconds_to_a_model": trained,
        "seconds_to_a_fresh_suggestion": fresh,
        "went_live_by_itself": model["live"],
        "against_the_last_model": model["contest"],
        "next_and_submit_p95_ms": p95,
        "p95_busy_over_quiet": p95["busy"] / p95["quiet"],
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
