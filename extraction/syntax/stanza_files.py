"""Download the files that a Stanza pipeline needs, straight into Stanza's folder.

Stanza's own download has no timeout and shows no progress. It also fetches a tokenizer that it
will not use, and leaves a second copy of each file in the Hugging Face cache.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from urllib.parse import urlsplit

import requests
from filelock import FileLock, Timeout
from huggingface_hub import constants as hub
from stanza.resources import common

from extraction.progress import Progress

PATIENCE = 5  # seconds until a server must answer
STALLED = 60  # seconds of silence after which a download has failed
MEGABYTE = 10**6
INDEX = "resources.json"


@dataclass(frozen=True)
class File:
    url: str
    path: Path
    checksums: tuple[str, ...]  # any of them is right

    def matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            return file_digest(file, "md5").hexdigest() in self.checksums


def download(home: Path, language: str, processors: Sequence[str], progress: Progress) -> None:
    """Fetch the files that are missing or damaged. One process does so at a time."""
    if hub.HF_HUB_OFFLINE:
        raise OSError("its models are not downloaded yet, and HF_HUB_OFFLINE is set")
    home.mkdir(parents=True, exist_ok=True)
    with _turn(home, progress):
        needed = _needed(home, language, processors)
        wanted = [each for each in needed if not (each.path.exists() and each.matches(each.path))]
        total, done = sum(_size(each.url) for each in wanted), 0
        phrase = "Downloading the parser, once"
        phrase += f" ({max(1, round(total / MEGABYTE))} MB)" if total else ""

        def arrived(size: int) -> None:
            nonlocal done
            done += size
            share = min(1.0, done / total) if total else 0.0
            # The download is a sliver of the caller's bar, so the phrase tells its own share.
            progress(share, f"{phrase}: {int(10 * share) * 10}%" if total else phrase)

        for each in wanted:
            _fetch(each, arrived)


@contextmanager
def _turn(home: Path, progress: Progress) -> Iterator[None]:
    lock = FileLock(home / "download.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress(0, "Waiting for another process, which is downloading the parser")
    try:
        yield
    finally:
        lock.release()


def _needed(home: Path, language: str, processors: Sequence[str]) -> list[File]:
    version = common.DEFAULT_RESOURCES_VERSION
    try:
        index = json.loads((home / INDEX).read_bytes())
    except (OSError, ValueError):
        address = f"{common.DEFAULT_RESOURCES_URL}/resources_{version}.json"
        with _request("GET", address, PATIENCE) as response:
            index = response.json()
        (home / f"{INDEX}.partial").write_text(json.dumps(index))
        (home / f"{INDEX}.partial").replace(home / INDEX)
    if language not in index:
        raise ValueError(f"it has no models for the language {language!r}")
    language = index[language].get("alias", language)
    packages = dict.fromkeys(processors, "default")
    models = common.maintain_processor_list(index, language, None, packages)
    models = common.flatten_processor_list(common.add_dependencies(index, language, models))
    pattern = common.expand_model_url(index, common.DEFAULT_MODEL_URL)
    if mirror := os.environ.get("HF_ENDPOINT"):
        pattern = pattern.replace("https://huggingface.co", mirror.rstrip("/"))
    return [
        File(
            pattern.format(resources_version=version, lang=language, filename=f"{kind}/{name}.pt"),
            home / language / kind / f"{name}.pt",
            (about["md5"], about.get("alternate_md5", "")),
        )
        for kind, name in models
        if (about := index[language].get(kind, {}).get(name))  # a rule needs no file
    ]


def _size(url: str) -> int:
    with _request("HEAD", url, PATIENCE) as response:
        return int(response.headers.get("Content-Length", 0))


def _fetch(file: File, arrived: Callable[[int], None]) -> None:
    file.path.parent.mkdir(parents=True, exist_ok=True)
    partial = file.path.with_suffix(".partial")
    try:
        with _request("GET", file.url, STALLED) as response, partial.open("wb") as out:
            for part in response.iter_content(MEGABYTE):
                arrived(out.write(part))
        if not file.matches(partial):
            raise OSError(f"the download of {file.path.name} does not match its checksum")
        partial.replace(file.path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _request(method: str, url: str, patience: float) -> Iterator[requests.Response]:
    host = urlsplit(url).hostname
    try:
        with requests.request(method, url, stream=True, timeout=(PATIENCE, patience)) as response:
            if not response.ok:
                answer = f"{response.status_code} {response.reason}"
                raise OSError(f"{host} refused the download with {answer}")
            yield response
    except requests.Timeout as error:
        raise OSError(f"the download from {host} timed out") from error
    except requests.exceptions.ProxyError as error:
        raise OSError(f"the proxy gave no way to {host}: {error.args[0].reason}") from error
    except requests.exceptions.SSLError as error:
        raise OSError(f"no secure connection could be made to {host}") from error
    except requests.ConnectionError as error:
        raise OSError(f"{host} could not be reached, or broke the download off") from error
