"""Stanza, which downloads its models on first use unless a folder is named."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import stanza
from stanza.resources import common

from extraction.languages import CHINESE
from extraction.syntax.tree import Parser, Tree, Words
from extraction.syntax.unspaced import by_character, run_together

PATIENCE = 5  # seconds


def load(language: str, folder: Path | None) -> Parser:
    home = Path(folder or common.DEFAULT_MODEL_DIR)
    try:
        pipeline = _pipeline(language, home, download=False)
    except Exception:  # missing or damaged: the download replaces what fails its checksum
        if folder:
            raise
        # Stanza's own download has no timeout, and would hang behind a silent firewall.
        index = f"{common.DEFAULT_RESOURCES_URL}/resources_{common.DEFAULT_RESOURCES_VERSION}.json"
        urlopen(index, timeout=PATIENCE).close()
        pipeline = _pipeline(language, home, download=True)

    def parse(texts: Sequence[Words]) -> list[Tree]:
        return [_tree(parsed) for parsed in pipeline([list(words) for words in texts]).sentences]

    def parse_chinese(texts: Sequence[Words]) -> list[Tree]:
        segments = [run_together(words) for words in texts]
        documents = pipeline.bulk_process(["".join(own) for own in segments])
        return [
            by_character(own, [word.parent.start_char for word in parsed.words], _tree(parsed))
            for own, (parsed,) in zip(segments, (d.sentences for d in documents), strict=True)
        ]

    changed = (home / "resources.json").stat().st_mtime_ns
    version = f"{stanza.__version__} {language} {home} {changed}"
    return Parser("stanza", version, parse_chinese if language == CHINESE else parse)


def _pipeline(language: str, home: Path, *, download: bool) -> Any:
    return stanza.Pipeline(
        language,
        dir=str(home),
        processors="tokenize,pos,lemma,depparse,ner",
        tokenize_pretokenized=language != CHINESE,
        tokenize_no_ssplit=True,
        download_method="reuse_resources" if download else None,
        logging_level="ERROR",
    )


def _tree(parsed: Any) -> Tree:
    return Tree.joined(
        [word.head - 1 if word.head else index for index, word in enumerate(parsed.words)],
        [word.deprel for word in parsed.words],
        [[name.words[0].id - 1, name.words[-1].id - 1] for name in parsed.ents],
    )
