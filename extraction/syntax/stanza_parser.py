"""Stanza, which downloads its models on first use unless a folder is named."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import stanza
from stanza.resources import common

from extraction.languages import CHINESE
from extraction.networks.device import best_device
from extraction.syntax.stanza_files import INDEX, download
from extraction.syntax.tree import Parser, Request, Tree, Words
from extraction.syntax.unspaced import by_character, run_together


def load(request: Request) -> Parser:
    language, home = request.language, Path(request.folder or common.DEFAULT_MODEL_DIR)
    models = ["pos", "lemma", "depparse", *(["ner"] if request.entities else [])]
    try:
        pipeline = _pipeline(language, home, models)
    except Exception as error:  # missing or damaged: the download replaces what fails its checksum
        if request.folder:
            raise
        if not request.download:
            raise ValueError("its download is put off, so as not to delay this model") from error
        # Only Chinese is cut into words by Stanza.
        needed = ["tokenize", *models] if language == CHINESE else models
        download(home, language, needed, request.progress)
        pipeline = _pipeline(language, home, models)

    def parse(texts: Sequence[Words]) -> list[Tree]:
        return [_tree(parsed) for parsed in pipeline([list(words) for words in texts]).sentences]

    def parse_chinese(texts: Sequence[Words]) -> list[Tree]:
        segments = [run_together(words) for words in texts]
        documents = pipeline.bulk_process(["".join(own) for own in segments])
        return [
            by_character(own, [word.parent.start_char for word in parsed.words], _tree(parsed))
            for own, (parsed,) in zip(segments, (d.sentences for d in documents), strict=True)
        ]

    changed = (home / INDEX).stat().st_mtime_ns
    version = f"{stanza.__version__} {language} {home} {changed} {request.entities}"
    return Parser("stanza", version, parse_chinese if language == CHINESE else parse)


def _pipeline(language: str, home: Path, models: Sequence[str]) -> Any:
    device = best_device()
    return stanza.Pipeline(
        language,
        dir=str(home),
        processors=["tokenize", *models],
        tokenize_pretokenized=language != CHINESE,
        tokenize_no_ssplit=True,
        download_method=None,
        device=device if device.type == "cuda" else "cpu",
        logging_level="ERROR",
    )


def _tree(parsed: Any) -> Tree:
    return Tree.joined(
        [word.head - 1 if word.head else index for index, word in enumerate(parsed.words)],
        [word.deprel for word in parsed.words],
        [[name.words[0].id - 1, name.words[-1].id - 1] for name in parsed.ents],
    )
