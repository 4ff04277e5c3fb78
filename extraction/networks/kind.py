"""Describe a kind of model without loading torch, so that options can be checked anywhere."""

from collections.abc import Callable
from dataclasses import dataclass

from extraction.networks.plan import Plan


@dataclass(frozen=True)
class OwnEncoder:
    """An encoder that is trained on the text at hand, when no pretrained one is named."""

    name: str
    plan: Callable[[int], Plan]  # for so many training sentences
    about: str  # for the admin who chooses the model


@dataclass(frozen=True)
class ModelKind:
    title: str
    width: int  # of the layers on top of the encoder
    parts: tuple[str, ...] = ()  # that `Recipe.without` may turn off
    # The graphs that it can run on. The first is the default when there is a parser.
    graphs: tuple[str, ...] = ()
    needs_entities: bool = False
    own_encoder: OwnEncoder | None = None
    paper_plan: Plan | None = None  # fixed settings, which make this a replication of a paper
    paper_encoder: str | None = None  # for English; the default where a GPU can afford it
