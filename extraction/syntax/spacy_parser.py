"""spaCy, with an installed model or one in a folder."""

from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.tokens import Doc

from extraction.syntax.tree import Parser, Tree, Words


def load(language: str, folder: Path | None) -> Parser:
    pipeline = spacy.load(folder or f"{language}_core_web_sm", exclude=["lemmatizer"])
    if "parser" not in pipeline.pipe_names:
        raise ValueError("its model has no dependency parser")

    def parse(texts: Sequence[Words]) -> list[Tree]:
        documents = (Doc(pipeline.vocab, words=list(words)) for words in texts)
        return [_tree(parsed) for parsed in pipeline.pipe(documents)]

    about = pipeline.meta
    return Parser("spacy", f"{about['lang']} {about['name']} {about['version']} {folder}", parse)


def _tree(parsed: Doc) -> Tree:
    return Tree.joined(
        [word.head.i for word in parsed],
        [word.dep_ for word in parsed],
        [[name.start, name.end - 1] for name in parsed.ents],
    )
