"""Find a dependency parser whose model is installed or can be downloaded."""

from importlib import import_module
from pathlib import Path

from extraction.errors import InputError
from extraction.syntax.cache import cached
from extraction.syntax.tree import Parser

# Each choice, and the parsers that it tries in turn.
PARSERS = {"auto": ("stanza", "spacy"), "stanza": ("stanza",), "spacy": ("spacy",), "none": ()}


def find_parser(choice: str, language: str, folder: Path | None = None) -> Parser | None:
    """The first parser that loads. A parser or a folder asked for by name must load."""
    failures = []
    for name in PARSERS[choice]:
        try:
            return cached(import_module(f"{__package__}.{name}_parser").load(language, folder))
        except Exception as error:  # a broken download or file surfaces as an error of any class
            failures.append(f"{name}: {error}")
    if failures and (folder or choice != "auto"):
        place = f" from {folder}" if folder else ""
        raise InputError(f"No parser model could be loaded{place} ({'; '.join(failures)}).")
    return None
