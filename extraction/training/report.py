"""What a training run has to tell."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from extraction.events import Json

# Called with the share of the work that is done and a phrase. Raise from it to cancel.
Progress = Callable[[float, str], None]


@dataclass(frozen=True)
class Report:
    scores: dict[str, dict[str, float]]  # on dev, as `scenemark score` prints them
    model: str
    encoder: str
    graph: str
    parser: str | None
    device: str
    seconds: float
    epochs: int
    best_epoch: int
    train_sentences: int
    dev_sentences: int
    notes: list[str]

    def to_json(self) -> Json:
        return asdict(self)


def between(progress: Progress, start: float, end: float) -> Progress:
    return lambda share, phrase: progress(start + share * (end - start), phrase)
