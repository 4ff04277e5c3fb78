"""Check a GPU worker from accepted labels to suggestions, in ten minutes and with no network.

    python -m benchmarks.gpu KIT [--sentences N] [--layers N]

`benchmarks.gpu_kit` makes KIT. The steps are: the GPU's tests; a server with a Celery worker, the
Retrain call and a suggestion for an annotator; and the speeds of the model that the worker made.
Each prints a line of JSON as it ends, and a step that fails does not stop the others.

The encoder is the device's default, with random weights. Its speeds count, but its scores do not.
To rehearse on a CPU, add `--sentences 150 --layers 1`.
"""

import json
import os
import random
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks import gpu_kit

TARGETS = {"training_seconds": 90, "sentences_per_second": 5000}
SECONDS = {"tests": 100, "worker": 340, "speeds": 90}  # after which a step is given up
TESTS = "tests/extraction/training/test_gpu.py"
BATCH_SIZES = (16, 32, 64)


def run_tests(selection: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "pytest_django.plugin"]
    done = subprocess.run(
        [*command, TESTS, "-k", selection],
        cwd=gpu_kit.ROOT,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},  # the machine's own may clash
        stdout=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stdout[-3000:])
    return {"summary": done.stdout.splitlines()[-1]}


def run_worker(dataset: Path, folder: Path, sentences: int | None) -> dict[str, Any]:
    from benchmarks.installation import Installation
    from benchmarks.learning_project import SLUG, LearningProject
    from extraction.formats.native import read_dataset

    data, served = read_dataset(dataset), Installation(folder)
    with served.serving():
        project = LearningProject(served, dataset)
        admin, few = project.admin, sentences and sentences // 3
        project.add(data.train[:sentences], labelled=True)
        project.add(data.dev[:few], "dev", labelled=True)
        project.add(data.test[:few], labelled=False)  # as more text of the training film
        began = time.monotonic()
        project.retrain()
        seconds = time.monotonic() - began
        [model] = admin.call("GET", f"{admin.project}/models")["models"]
        workers = admin.call("GET", f"{admin.project}/dashboard")["workers"]
        [worker] = (each for each in workers if each["queue"] == "model")
        suggestion = _first_suggestion([served.person(name, SLUG) for name in ("ann", "bo")])
    return {
        "worker": worker["device"],
        "device_fault": worker["device_fault"],
        **{key: model[key] for key in ("device", "encoder", "labels", "notes")},
        "training_seconds": model["seconds"],
        "retrain_call_to_suggestions_seconds": round(seconds, 1),
        "dev_f1": {name: round(score["f1"], 3) for name, score in model["scores"].items()},
        "suggestion": suggestion,
    }


def _first_suggestion(people: list[Any]) -> Any:
    """Only one of a sentence's two annotators is shown it."""
    for person in people * 25:
        if assignment := person.next():
            if assignment["suggestion"]:
                return {"text": assignment["sentence"]["text"], "events": assignment["suggestion"]}
            person.submit(assignment, [])
    raise RuntimeError("No annotator was shown an event that the model suggested.")


def measure_speeds(dataset: Path, folder: Path, sentences: int | None) -> dict[str, Any]:
    from benchmarks import model_speed
    from extraction.formats.native import read_dataset
    from extraction.prediction.model import Model

    [saved] = (each.parent for each in (folder / "home/files").rglob("model.json"))
    model, train = Model.load(saved), read_dataset(dataset).train[:sentences]
    texts = [sentence.text for sentence in train]
    events = sum(len(each.events) for each in model.predict(texts))
    return {
        "predicted_events_per_sentence": round(events / len(texts), 2),  # each costs time
        "labelled_events_per_sentence": round(sum(len(s.events) for s in train) / len(train), 2),
        **model_speed.prediction(model, saved, texts * (1 if sentences else 3)),
        "training_step_ms_by_batch_size": _step_times(saved, train),
    }


def _step_times(saved: Path, sentences: list[Any]) -> dict[int, int]:
    """A GPU that waits for Python takes a larger batch in the same time, which this shows."""
    from benchmarks.model_speed import timed
    from extraction.networks.device import best_device
    from extraction.networks.plan import Plan
    from extraction.prediction.folder import load_model
    from extraction.training.examples import add_labels
    from extraction.training.loop import shuffled_batches
    from extraction.training.steps import Trainer

    network = load_model(saved)[0].to(best_device())
    windows = network.encoder.windows([sentence.text for sentence in sentences])
    add_labels(windows, sentences, network.config.schema)
    result = {}
    for size in BATCH_SIZES:
        trainer = Trainer(network, Plan(1, size, 1e-3, 5e-5, hidden_share=0.08))
        batches = shuffled_batches(windows, size, random.Random(0))[:30]
        times = sorted(timed(trainer, batch, 0, 10**9) for batch in batches)
        result[size] = round(1000 * times[len(times) // 2])
    return result


def step(name: str, patience: float, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    def give_up(*_: object) -> None:
        raise RuntimeError(f"It was given up after {patience:.0f} seconds.")

    began = time.monotonic()
    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, patience)
    try:
        result = work()
    except Exception:
        result = {"failed": traceback.format_exc()[-3500:]}
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    line = {"step": name, "seconds": round(time.monotonic() - began), **result}
    print(json.dumps(line), flush=True)
    return result


@click.command(help=__doc__)
@click.argument("kit", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--sentences", type=int, help="Train on only so many.")
@click.option("--layers", type=int, help="Give the encoders only so many.")
@click.option("--tests", default="", help="Run only the tests that match, as with pytest's -k.")
@click.option("--skip", type=click.Choice(["tests", "speeds"]), multiple=True)
def main(
    kit: Path, sentences: int | None, layers: int | None, tests: str, skip: tuple[str, ...]
) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder, dataset = Path(temporary), kit / "dataset"
        gpu_kit.install(kit, site := folder / "site")
        sys.path.insert(0, str(site))
        os.environ.update(
            PYTHONPATH=os.pathsep.join([str(gpu_kit.ROOT), str(site)]),
            HF_HUB_CACHE=str(folder / "hub"),
            HF_HUB_OFFLINE="1",
            SCENEMARK_PARSER="none",
            SCENEMARK_STARTER="off",  # a retrain would build on it, and so on the CPU's encoder
            SCENEMARK_RETRAIN_MINUTES="1",  # which leaves no time for a teacher
            DATABASE_URL="",
            REDIS_URL="",
        )
        gpu_kit.fill_cache(kit, folder / "hub", layers)
        steps = {
            "tests": lambda: run_tests(tests),
            "worker": lambda: run_worker(dataset, folder, sentences),
            "speeds": lambda: measure_speeds(dataset, folder, sentences),
        }
        limits = dict.fromkeys(steps, 0) if sentences else SECONDS  # a rehearsal takes its time
        results = [step(name, limits[name], steps[name]) for name in steps if name not in skip]
    found = {key: value for result in results for key, value in result.items()}
    figures = {name: {"measured": found.get(name), "target": TARGETS[name]} for name in TARGETS}
    print(json.dumps({"device": found.get("device"), **figures}))
    sys.exit("failed" in found)


if __name__ == "__main__":
    main()
