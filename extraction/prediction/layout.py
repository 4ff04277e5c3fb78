"""The files of a saved model. Importing this does not load torch."""

from extraction.events import Json

FORMAT = 1
CONFIG_KEY = "blueprint"  # in model.json
ENCODER, WEIGHTS, DESCRIPTION = "encoder", "network.safetensors", "model.json"


def check_format(description: Json) -> None:
    if (version := description["format"]) != FORMAT:
        raise ValueError(f"it has format {version!r}, and this Scenemark reads format {FORMAT}")
