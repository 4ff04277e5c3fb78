"""Save and load a model: one folder of JSON and safetensors, which opens offline."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from extraction.errors import InputError
from extraction.networks.build import build_network, load_encoder
from extraction.networks.config import ModelConfig
from extraction.networks.network import Network
from extraction.prediction.calibration import Calibration
from extraction.prediction.decoding import Decoder
from extraction.prediction.layout import (
    CONFIG_KEY,
    DESCRIPTION,
    ENCODER,
    FORMAT,
    WEIGHTS,
    check_format,
)


def check_writable(folder: Path) -> None:
    """Find out before training, rather than after, that the model cannot be saved here."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        raise InputError(f"A model cannot be saved in {folder}: {error.strerror}.") from error
    taken = {name for name in (ENCODER, WEIGHTS, DESCRIPTION) if (folder / name).exists()}
    if taken and WEIGHTS not in taken:
        raise InputError(f"{folder} is not a model, and saving one would replace its {min(taken)}.")


def save_model(folder: Path, network: Network[Any], decoder: Decoder) -> None:
    """Write the model. One already in the folder stays whole until the new one is written."""
    description = {
        "format": FORMAT,
        CONFIG_KEY: network.config.to_json(),
        "calibration": asdict(decoder),
    }
    with TemporaryDirectory(dir=folder) as temporary:
        new = Path(temporary)
        network.encoder.save(new / ENCODER)
        save_file(network.head_weights(), new / WEIGHTS)
        (new / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n")
        for weights in new.rglob("*.safetensors"):  # which are written for their owner alone
            shutil.copymode(new / DESCRIPTION, weights)
        (folder / DESCRIPTION).unlink(missing_ok=True)
        shutil.rmtree(folder / ENCODER, ignore_errors=True)
        for name in (WEIGHTS, ENCODER, DESCRIPTION):
            (new / name).replace(folder / name)


def load_model(folder: Path, *, only_to_predict: bool = False) -> tuple[Network[Any], Decoder]:
    """With `only_to_predict`, most encoders open sooner, but cannot be trained or saved."""
    for name in (DESCRIPTION, WEIGHTS, ENCODER):
        if not (folder / name).exists():
            raise InputError(f"{folder} is not a saved model: it has no {name}.")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        check_format(description)
        config = ModelConfig.from_json(description[CONFIG_KEY])
        decoder = Decoder(**{k: Calibration(**v) for k, v in description["calibration"].items()})
        encoder = load_encoder(folder / ENCODER, config, only_to_predict=only_to_predict)
        network = build_network(encoder, config)
        weights = load_file(folder / WEIGHTS)
        if weights.keys() != network.head_weights().keys():
            raise ValueError(f"its {WEIGHTS} belongs to another network")
        network.load_state_dict(weights, strict=False)
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise InputError(f"The model in {folder} cannot be opened: {error}") from error
    return network.eval(), decoder
