"""Measure the movie templates: python benchmarks/screening.py DATASET

DATASET is a native dataset folder whose rows say `"sampled": "random"` when drawn blindly.
The baseline is a word list: every trigger of the training set.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from extraction.events import Json, Sentence
from extraction.formats.native import read_dataset
from extraction.screening.pattern import MAX_PHRASE_WORDS
from extraction.screening.screen import Screen, Template, movie_templates
from extraction.words import word_spans


def caught(screen: Screen, sentences: Sequence[Sentence]) -> Json:
    result: Json = {}
    for name, has_events in (("with_events", True), ("without_events", False)):
        own = [s for s in sentences if bool(s.events) == has_events]
        hits = sum(bool(screen.matches(sentence.text)) for sentence in own)
        result[name] = {"sentences": len(own), "caught": hits, "share": round(hits / len(own), 3)}
    return result


def word_list(train: Sequence[Sentence]) -> Screen:
    triggers = {s.text[slice(*e.trigger)].lower() for s in train for e in s.events}
    return Screen(Template("", f'"{trigger}"') for trigger in triggers if '"' not in trigger)


def seconds(work: Callable[[str], object], texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        work(text)
    return time.process_time() - start


def main(folder: Path) -> Json:
    start = time.process_time()
    screen = Screen(movie_templates())
    start_up = time.process_time() - start
    dataset = read_dataset(folder)
    texts = [sentence.text for sentence in dataset.train]
    cold, warm = seconds(screen.matches, texts), seconds(screen.matches, texts * 10) / 10
    unseen = [s for s in dataset.dev + dataset.test if s.extra.get("sampled") == "random"]

    # Every word starts a match and every gap is open: a backtracking matcher's worst case.
    gaps = " ".join(["a ..."] * (MAX_PHRASE_WORDS // 5 - 1))
    worst = Screen([Template("", f"{gaps} a but not {gaps} b")])
    short, long = (seconds(worst.matches, ["a " * words] * 5) for words in (1_000, 10_000))
    return {
        "random_dev_and_test": {
            "templates": caught(screen, unseen),
            "word_list": caught(word_list(dataset.train), unseen),
        },
        "start_up_seconds": round(start_up, 3),
        "sentences_per_second": {
            "cold": round(len(texts) / cold),
            "warm": round(len(texts) / warm),
        },
        "warm_time_over_tokenising_alone": round(warm / seconds(word_spans, texts), 2),
        "worst_pattern_time_for_ten_times_the_text": round(long / short, 1),
    }


if __name__ == "__main__":
    print(json.dumps(main(Path(sys.argv[1])), indent=2))
