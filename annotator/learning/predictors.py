"""Open a stored model as a predictor."""

from pathlib import Path

from extraction.prediction.predictor import Predictor


def load_predictor(folder: Path) -> Predictor:
    from extraction.prediction.model import Model  # it loads torch, which only workers may

    return Model.load(folder)
