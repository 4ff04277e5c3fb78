"""How well and how fast scripts are read.

    python -m benchmarks.reading SCREENPLAYS

SCREENPLAYS holds text/ (scraped scripts), gold/ (scripts with tagged lines) and formats/ (the
same scripts in several formats). The rules were tuned on every second gold film, from the first.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.reading import read_script
from extraction.sources import sentences_in
from extraction.words import word_spans


def f1(right, found, wanted):
    return round(200 * right / (found + wanted), 1) if found + wanted else None


def line_scores(gold_files):
    pairs = []
    for gold in gold_files:
        paragraphs = read_script(gold.with_name(gold.name.replace(".gold.jsonl", ".txt")))
        kinds = {n: p.kind for p in paragraphs for n in range(p.lines[0], p.lines[1] + 1)}
        rows = map(json.loads, gold.read_text("utf-8").splitlines())
        pairs += [(row["kind"], kinds.get(row["line"])) for row in rows]
    return {
        kind.value: f1(
            sum(wanted == found == kind for wanted, found in pairs),
            sum(found == kind for _, found in pairs),
            sum(wanted == kind for wanted, _ in pairs),
        )
        for kind in Kind
    }


def action_words(path):
    texts = (p.text for p in read_script(path) if p.kind is Kind.ACTION)
    words = (text[start:end] for text in texts for start, end in word_spans(text))
    return Counter(word.lower() for word in words if word[0].isalnum())


def against_fountain(fountain):
    wanted = action_words(fountain)
    others = {
        path.suffix[1:]: action_words(path)
        for path in sorted(fountain.parent.glob(f"{fountain.stem}.*"))
        if path != fountain
    }
    return {
        suffix: f1((wanted & found).total(), found.total(), wanted.total())
        for suffix, found in others.items()
    }


def whole_scripts(paths):
    seconds, sentences, scenes = [], [], []
    for path in paths:
        start = time.process_time()
        sentences.append(sum(1 for _ in sentences_in(path)))
        seconds.append(round(time.process_time() - start, 3))
        scenes.append(read_script(path)[-1].scene)
    figures = {"cpu_seconds": seconds, "action_sentences": sentences, "scenes": scenes}
    spread = {k: {"min": min(v), "median": median(v), "max": max(v)} for k, v in figures.items()}
    return {"scripts": len(paths), **spread}


def main(folder):
    gold = sorted(folder.glob("gold/*.gold.jsonl"))
    twins = [*folder.glob("formats/triples/*.fountain"), *folder.glob("formats/pdf-*/*.fountain")]
    results = {
        "line_f1": {
            "tuned_on": line_scores(gold[::2]),
            "held_out": line_scores(gold[1::2]),
            "all": line_scores(gold),
        },
        "action_word_f1_against_fountain": {p.stem: against_fountain(p) for p in sorted(twins)},
        "text": whole_scripts(sorted([*folder.glob("text/*.txt"), *folder.glob("gold/*.txt")])),
    }
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
