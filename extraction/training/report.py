"""The summary of a training run."""

from dataclasses import asdict, dataclass, field

from extraction.events import Json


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
    # How many machine-labelled sentences it learnt from by their source, in this run or before.
    taught_by: dict[str, int] = field(default_factory=dict)

    @property
    def dev_score(self) -> float:
        """What `combined_f1` gives for the scores."""
        return self.scores["trigger_cls"]["f1"] + self.scores["argument_cls"]["f1"]

    def to_json(self) -> Json:
        return asdict(self)
