"""Read a saved model that comes from elsewhere, and make a copy of it that is safe to open.

The copy has only JSON and safetensors. Its JSON keeps no key that could make a library run code,
download something or open another file. Describing a model does not load torch.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from extraction.errors import InputError
from extraction.events import Json
from extraction.networks.config import MAX_WIDTH, ModelConfig
from extraction.prediction.layout import CONFIG_KEY, DESCRIPTION, ENCODER, WEIGHTS, check_format
from extraction.schema import MAX_NAMES
from extraction.text import check_text
from extraction.training.recipe import Recipe

Folder = Path | zipfile.Path

MAX_WEIGHTS, MAX_JSON, MAX_VOCABULARY = 4 * 2**30, 8 * 2**20, 64 * 2**20  # bytes in one file
MAX_ZIPPED_FILES, MAX_LAYERS, MAX_HEAD_WIDTH = 1000, 64, 1024
# Plain text encoders. Other architectures may name a further model in their configuration.
ARCHITECTURES = (
    *("albert", "bert", "camembert", "deberta", "deberta-v2", "distilbert", "electra"),
    *("modernbert", "mpnet", "roberta", "xlm-roberta"),
)
SPECIAL_TOKENS = [f"{name}_token" for name in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]


@contextmanager
def opened(source: Path | IO[bytes], name: str) -> Iterator[Folder]:
    """The model's folder, which may lie in a zip. Nothing is unpacked."""
    if isinstance(source, Path) and source.is_dir():
        if not (source / DESCRIPTION).is_file():
            raise InputError(f"{name} is not a saved model: it has no {DESCRIPTION}.")
        yield source
        return
    with _unzipping(name):
        archive = zipfile.ZipFile(source)
    with archive:
        if len(names := archive.namelist()) > MAX_ZIPPED_FILES:
            raise InputError(f"{name} holds more than {MAX_ZIPPED_FILES:,} files, so is no model.")
        found = [each for each in names if PurePosixPath(each).name == DESCRIPTION]
        if len(found) != 1:
            raise InputError(
                f"{name} must hold one saved model, but has {len(found)} {DESCRIPTION}."
            )
        yield zipfile.Path(archive, found[0].removesuffix(DESCRIPTION))


def describe(folder: Folder) -> ModelConfig:
    """The model's checked configuration, without the folder of the parser that it was made with."""
    description = read_json(folder / DESCRIPTION)
    try:
        check_format(description)
        config = ModelConfig.from_json(description[CONFIG_KEY])
        check_text(config.encoder, "Its encoder's name", 300)
        parser = config.parser or "none"
        Recipe(config.model, language=config.language, parser=parser, without=config.without)
        spans = max(config.trigger_width, config.argument_width)
        if config.width > MAX_HEAD_WIDTH or spans > MAX_WIDTH or len(config.relations) > MAX_NAMES:
            raise ValueError("it is larger than any that Scenemark trains")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"The model's {DESCRIPTION} cannot be used: {error}") from None
    for name in (WEIGHTS, f"{ENCODER}/tokenizer.json"):
        _require(folder / name)
    return replace(config, parser_folder=None, taught_by={})


def copy_safely(folder: Folder, into: Path) -> ModelConfig:
    """Copy the files that a model needs, and no others. The encoder's name is only ever shown."""
    config, encoder = describe(folder), into / ENCODER
    here = Recipe(config.model, encoder=config.encoder, parser="none")
    config = replace(config, parser_folder=str(here.parser_folder) if here.parser_folder else None)
    encoder.mkdir(parents=True)
    description = read_json(folder / DESCRIPTION)
    (into / DESCRIPTION).write_text(json.dumps({**description, CONFIG_KEY: config.to_json()}))
    _copy(folder / WEIGHTS, into, MAX_WEIGHTS)
    _copy(folder / ENCODER / "tokenizer.json", encoder, MAX_VOCABULARY)
    if here.own_encoder:
        _copy(folder / ENCODER / "vectors.safetensors", encoder, MAX_WEIGHTS)
        return config
    size = _copy(folder / ENCODER / "model.safetensors", encoder, MAX_WEIGHTS)
    settings = _encoder_settings(read_json(folder / ENCODER / "config.json"), size)
    (encoder / "config.json").write_text(json.dumps(settings))
    given = read_json(folder / ENCODER / "tokenizer_config.json")
    tokens = {name: given[name] for name in SPECIAL_TOKENS if isinstance(given.get(name), str)}
    # This class takes all the rest from tokenizer.json.
    tokenizer = {**tokens, "tokenizer_class": "TokenizersBackend"}
    (encoder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    return config


def read_json(file: Folder) -> Json:
    try:
        value = json.loads(b"".join(_parts(file, MAX_JSON)))
    except (json.JSONDecodeError, UnicodeError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InputError(f"The model's {file.name} is not a JSON object.")
    return value


def _encoder_settings(given: Json, weights_size: int) -> Json:
    """The settings that the architecture itself defines, if they fit the weights that came."""
    import torch
    from transformers import AutoConfig, AutoModel

    if (kind := given.get("model_type")) not in ARCHITECTURES:
        raise InputError(
            f"The model's encoder is a {str(kind)[:40]!r}. These can be imported: "
            f"{', '.join(ARCHITECTURES)}."
        )
    known = AutoConfig.for_model(kind).to_dict().keys() - {"model_type", "architectures", "dtype"}
    settings = {name: given[name] for name in given if name in known and name[0] != "_"}
    try:
        depths = (n for name, n in settings.items() if name.endswith(("layers", "groups", "_num")))
        if any(isinstance(depth, int) and depth > MAX_LAYERS for depth in depths):
            raise ValueError(f"it has more than {MAX_LAYERS} layers")
        with torch.device("meta"):  # which takes no memory
            network = AutoModel.from_config(AutoConfig.for_model(kind, **settings))
        if 2 * sum(weight.numel() for weight in network.parameters()) > weights_size:
            raise ValueError("it describes more weights than came with it")
    except Exception as error:  # the library checks each setting in its own way
        raise InputError(f"The encoder's config.json cannot be used: {error}") from None
    return {**settings, "model_type": kind}


def _copy(file: Folder, into: Path, limit: int) -> int:
    with (into / file.name).open("wb") as copy:
        return sum(map(copy.write, _parts(file, limit)))


def _parts(file: Folder, limit: int) -> Iterator[bytes]:
    _require(file)
    # A zip gives no more of a file than the size that it states.
    size = file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
    if size > limit:
        raise InputError(
            f"The model's {file.name} is larger than {limit // 2**20:,} MiB, the limit."
        )
    with _unzipping(file.name), file.open("rb") as stream:
        while part := stream.read(2**20):
            yield part


def _require(file: Folder) -> None:
    if not (file.exists() and file.is_file()):
        raise InputError(f"This is not a whole saved model: it has no {file.name}.")


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read as a saved model or its zip ({error}).") from None
