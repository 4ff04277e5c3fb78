"""Find a dependency parser whose model is installed or can be downloaded."""

from importlib import import_module
from pathlib import Path

from extraction.errors import InputError, first_line
from extraction.progress import Progress, silently
from extraction.syntax.cache import cached
from extraction.syntax.tree import Parser, Request

# Each choice, and the parsers that it tries in turn.
PARSERS = {"auto": ("stanza", "spacy"), "stanza": ("stanza",), "spacy": ("spacy",), "none": ()}


def find_parser(
    choice: str,
    language: str,
    folder: Path | None = None,
    *,
    entities: bool = True,
    download: bool = True,
    progress: Progress = silently,
) -> Parser | None:
    """The first parser that loads, or None for the choice "none". The error gives each cause."""
    failures: list[str] = []
    cancelled: list[Exception] = []

    def watched(share: float, phrase: str) -> None:
        try:
            progress(share, phrase)
        except Exception as error:
            cancelled.append(error)
            raise

    request = Request(language, folder, entities, download, watched)
    for name in PARSERS[choice]:
        try:
            return cached(import_module(f"{__package__}.{name}_parser").load(request))
        except Exception as error:  # a broken download or file surfaces as an error of any class
            if cancelled:
                raise
            failures.append(f"{name}: {first_line(error).rstrip('.')}")
    if failures:
        place = f" from {folder}" if folder else ""
        raise InputError(f"No parser model could be loaded{place} ({'; '.join(failures)}).")
    return None
