"""Each model's name, and its network."""

from collections.abc import Callable
from typing import Any

from extraction.networks.blueprint import Blueprint
from extraction.networks.encoder import Encoder
from extraction.networks.network import Network
from extraction.networks.src_gat import SrcGat
from extraction.networks.src_gat_paper import SrcGatPaper

NETWORKS: dict[str, Callable[[Encoder, Blueprint], Network[Any]]] = {
    "src-gat": SrcGat,
    "src-gat-paper": SrcGatPaper,
}


def build_network(encoder: Encoder, blueprint: Blueprint) -> Network[Any]:
    return NETWORKS[blueprint.model](encoder, blueprint)
