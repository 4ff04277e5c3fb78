"""MaskDGNets' two presets: the default, and the settings of its paper."""

from dataclasses import replace

from extraction.networks.kind import ModelKind, OwnEncoder
from extraction.networks.plan import Plan

MODULES = ("wvem", "indrnn", "maskam", "dgam")
LOSSES = ("main-loss", "indrnn-loss", "maskam-loss", "dgam-loss")


def _plan_from_scratch(sentences: int) -> Plan:
    return Plan(
        round(min(60, 4 + 600 / sentences**0.5)),
        batch_size=8 if sentences < 1000 else 32,
        rate=3e-3,
        encoder_rate=1e-3,
        schedule="cosine",
        hidden_share=0.08,
    )


WORD2VEC = OwnEncoder(
    "word2vec",
    _plan_from_scratch,
    "MaskDGNets learns its words from this project's text. It downloads nothing and is faster "
    "than SRC-GAT, but needs more labels for the same scores.",
)
MASKDG = ModelKind(
    "MaskDGNets", 192, parts=(*MODULES, *LOSSES, "fine-tuning", "masking"), own_encoder=WORD2VEC
)
MASKDG_PAPER = replace(
    MASKDG,
    title="MaskDGNets as printed",
    parts=(*MODULES, *LOSSES),
    paper_plan=Plan(  # Section 4.2.2
        200, 32, 1e-4, 1e-4, schedule="cosine", warm_up=0, decay=1e-5, patience=20
    ),
)
