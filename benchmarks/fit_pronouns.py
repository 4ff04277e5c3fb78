"""Fit the pronoun model to unlabelled scripts: python -m benchmarks.fit_pronouns SCRIPT...

Nobody marks what a pronoun means, but its gender shows whom it cannot mean. So the weights are
those that best predict each pronoun's gender, summed over its candidates (Charniak and Elsner,
2009). Each round reads the scripts with the weights of the round before.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from extraction.characters.cast import Cast
from extraction.characters.discourse import Features
from extraction.characters.mentions import Mention, find_mentions
from extraction.characters.ranking import PASSES, WEIGHTS, Ranker, Settings
from extraction.characters.text import passages_of
from extraction.screenplay.reading import read_script

ROUNDS = 2
MIN_SCRIPTS = 8  # that show a feature, which keeps names and a film's own words out
PENALTY = 1.5
START = {
    **{f"{c}{f} salience": 1.0 for c in ("subject", "object", "possessor") for f in ("", "-first")},
    **{"object subject": -3.0, "possessor subject": 1.0, "self subject": 4.0},
    **{f"{c}{f} nobody": -4.0 for c in ("subject", "object", "possessor") for f in ("", "-first")},
}


class Example(NamedTuple):
    script: int
    candidates: list[list[tuple[str, float]]]
    fits: list[float]  # the chance that each candidate has the pronoun's gender


class Recorder(Ranker):
    seen: dict[Mention, dict[str, Features]]

    def features(self, pronoun: Mention) -> dict[str, Features]:
        self.seen[pronoun] = super().features(pronoun)
        return self.seen[pronoun]


def examples_in(number: int, path: Path, weights: dict[str, float]) -> list[Example]:
    passages = list(passages_of(read_script(path)))
    cast = Cast(passages, {})
    settings = Settings(salience=0, subject=0, weights=weights)
    ranker = Recorder(find_mentions(passages, cast), cast, settings)
    for _ in range(PASSES):
        ranker.seen = {}
        ranker.read()
    return [
        Example(
            number,
            [[*values, *((flag, 1.0) for flag in flags)] for values, flags in found.values()],
            [ranker.genders.chance(n, m.gender) for n in found],
        )
        for m, found in ranker.seen.items()
    ]


def fit(examples: Sequence[Example], start: dict[str, float]) -> dict[str, float]:
    shown: dict[int, set[str]] = defaultdict(set)
    for example in examples:
        shown[example.script].update(name for own in example.candidates for name, _ in own)
    scripts = Counter(name for names in shown.values() for name in names)
    least = min(MIN_SCRIPTS, len(shown))
    ids = {name: n for n, name in enumerate(sorted(k for k, v in scripts.items() if v >= least))}
    candidates = [own for example in examples for own in example.candidates]
    cells = [(n, ids[k], v) for n, own in enumerate(candidates) for k, v in own if k in ids]
    rows, columns, values = (torch.from_numpy(np.array(each)) for each in zip(*cells, strict=True))
    owners = torch.tensor([n for n, example in enumerate(examples) for _ in example.candidates])
    fits = torch.tensor([fit for example in examples for fit in example.fits], dtype=values.dtype)
    weights = torch.tensor([start.get(k, 0) for k in ids], dtype=values.dtype, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=120, line_search_fn="strong_wolfe")

    def sums(parts: torch.Tensor, index: torch.Tensor) -> torch.Tensor:
        return parts.new_zeros(int(index[-1]) + 1).index_add(0, index, parts)

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = sums(weights.index_select(0, columns) * values, rows).exp()
        likelihood = (sums(odds * fits, owners) / sums(odds, owners)).log().sum()
        total = PENALTY * weights.square().sum() - likelihood
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    print(f"{len(examples):,} pronouns, loss {loss().item() / len(examples):.4f}", file=sys.stderr)
    return {k: round(w, 2) for k, w in zip(ids, weights.tolist(), strict=True) if abs(w) >= 0.05}


def main(paths: Sequence[Path]) -> None:
    weights = START
    for _ in range(ROUNDS):
        examples = [e for n, path in enumerate(paths) for e in examples_in(n, path, weights)]
        weights = fit(examples, weights)
    WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
