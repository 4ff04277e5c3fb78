"""Each model's name, and its network."""

from collections.abc import Callable
from typing import Any

from extraction.networks.blueprint import Blueprint
from extraction.networks.encoder import Encoder
from extraction.networks.maskdg.model import MaskDg
from extraction.networks.network import Network
from extraction.networks.srcgat.default import SrcGat
from extraction.networks.srcgat.printed import SrcGatPaper

NETWORKS: dict[str, Callable[[Any, Blueprint], Network[Any]]] = {
    "src-gat": SrcGat,
    "src-gat-paper": SrcGatPaper,
    "maskdg": MaskDg,
    "maskdg-paper": MaskDg,
}


def build_network(encoder: Encoder, blueprint: Blueprint) -> Network[Any]:
    return NETWORKS[blueprint.model](encoder, blueprint)
