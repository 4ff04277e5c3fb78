"""Pack what `benchmarks.gpu` needs on a machine with no network, and unpack it there.

    python -m benchmarks.gpu_kit DATASET [--out .gpu-kit] [--python 3.12] [--limit-mib 52]

That machine must have torch, transformers and numpy. The kit holds wheels of the other
dependencies, the dataset, and each encoder's tokenizer and shape. It holds no weights.
"""

import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

import click
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from extraction.languages import ENGLISH
from extraction.training.recipe import FAST_ENCODERS, STRONG_ENCODERS

ROOT = Path(__file__).parents[1]
ENCODERS = (STRONG_ENCODERS[ENGLISH], FAST_ENCODERS[ENGLISH][0])
THERE = {"torch", "transformers", "tokenizers", "safetensors", "numpy", "huggingface-hub"}
# Large, and only for PostgreSQL, Parquet, PDF and parsing, which this run does without.
UNUSED = {"psycopg", "pyarrow", "pdfminer-six", "pypdfium2", "stanza"}
FOR_TESTS = ("pytest", "pytest-django", "hypothesis")
PLATFORMS = [f"manylinux{tag}_x86_64" for tag in ("_2_34", "_2_28", "_2_17", "2014")]
SNAPSHOT = "0" * 40


def pins(wanted: Iterable[str]) -> list[str]:
    """These requirements and all of theirs, at the versions that are installed here."""
    waiting, seen, versions = list(map(Requirement, wanted)), set(), {}
    while waiting:
        need = waiting.pop()
        name, extras = canonicalize_name(need.name), ("", *sorted(need.extras))
        if name in THERE | UNUSED or (name, extras) in seen:
            continue
        seen.add((name, extras))
        installed = distribution(name)
        versions[name] = installed.version
        waiting += [
            each
            for each in map(Requirement, installed.requires or ())
            if not each.marker or any(each.marker.evaluate({"extra": e}) for e in extras)
        ]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def install(kit: Path, site: Path) -> None:
    options = ["--quiet", "--no-index", "--no-deps", "--no-compile", "--target", site]
    _pip("install", *options, *(kit / "wheels").glob("*.whl"))


def fill_cache(kit: Path, cache: Path, layers: int | None) -> None:
    """Put each encoder, with random weights, into a Hugging Face cache under its own name."""
    import torch
    from transformers import AutoConfig, AutoModel
    from transformers.utils import logging

    logging.disable_progress_bar()
    for source in (kit / "encoders").iterdir():
        repository = cache / f"models--{source.name}"
        folder = shutil.copytree(source, repository / "snapshots" / SNAPSHOT)
        (repository / "refs").mkdir()
        (repository / "refs/main").write_text(SNAPSHOT)
        config = AutoConfig.from_pretrained(folder)
        config.num_hidden_layers = layers or config.num_hidden_layers
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(folder)


def _pip(*arguments: object) -> None:
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *map(str, arguments)]
    subprocess.run(command, check=True)


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=".gpu-kit", show_default=True)
@click.option("--python", default="3.12", show_default=True, help="That machine's version.")
@click.option("--limit-mib", default=52, show_default=True, help="Fail if the kit is larger.")
def main(dataset: Path, out: Path, python: str, limit_mib: int) -> None:
    from huggingface_hub import hf_hub_download

    if out.exists():
        raise click.ClickException(f"{out} exists. Remove it, or name another folder.")
    (out / "dataset").mkdir(parents=True)
    for name in ("train.jsonl", "dev.jsonl", "test.jsonl", "schema.json"):
        shutil.copyfile(dataset / name, out / "dataset" / name)
    for encoder in ENCODERS:
        (folder := out / "encoders" / encoder.replace("/", "--")).mkdir(parents=True)
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
            shutil.copyfile(hf_hub_download(encoder, name), folder / name)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={python}"]
    options += [f"--platform={each}" for each in PLATFORMS]
    wanted = pins([*project["dependencies"], *FOR_TESTS])
    _pip("download", *options, "--dest", out / "wheels", *wanted)
    size = sum(file.stat().st_size for file in out.rglob("*") if file.is_file()) / 2**20
    click.echo(f"{out} holds {len(wanted)} wheels, and {size:.1f} MiB in all.")
    if size > limit_mib:
        raise click.ClickException(f"That is more than {limit_mib} MiB.")


if __name__ == "__main__":
    main()
