"""SRC-GAT's two presets: the default, and the model as its paper prints it."""

from extraction.networks.kind import ModelKind
from extraction.networks.plan import Plan

WIDTH = 128

SRC_GAT = ModelKind(
    "SRC-GAT",
    WIDTH,
    parts=("fine-tuning", "masking", "priors", "reader"),
    graphs=("predicted", "parsed", "chain", "none"),
)
SRC_GAT_PAPER = ModelKind(
    "SRC-GAT as printed",
    WIDTH,
    graphs=("parsed", "chain"),
    needs_entities=True,
    paper_plan=Plan(20, 25, 0.005, optimiser="adagrad", schedule="steady"),  # Table 1
    paper_encoder="google-bert/bert-base-cased",
)
