"""spaCy, with an installed model or one in a folder."""

from collections.abc import Sequence

import spacy
from spacy.tokens import Doc

from extraction.languages import CHINESE
from extraction.syntax.tree import Parser, Request, Tree, Words
from extraction.syntax.unspaced import by_character, run_together


def load(request: Request) -> Parser:
    language, folder = request.language, request.folder
    name = f"{language}_core_web_sm"
    if not folder and not spacy.util.is_package(name):
        raise ValueError(f"its model {name} is not installed")
    unused = ["lemmatizer"] if request.entities else ["lemmatizer", "ner"]
    pipeline = spacy.load(folder or name, exclude=unused)
    if "parser" not in pipeline.pipe_names:
        raise ValueError("its model has no dependency parser")
    if pipeline.lang != language:
        raise ValueError(f"its model is for the language {pipeline.lang!r}, not {language!r}")

    def parse(texts: Sequence[Words]) -> list[Tree]:
        documents = (Doc(pipeline.vocab, words=list(words)) for words in texts)
        return [_tree(parsed) for parsed in pipeline.pipe(documents)]

    def parse_chinese(texts: Sequence[Words]) -> list[Tree]:
        segments = [run_together(words) for words in texts]
        return [
            by_character(own, [word.idx for word in parsed], _tree(parsed))
            for own, parsed in zip(segments, pipeline.pipe(map("".join, segments)), strict=True)
        ]

    about = pipeline.meta
    version = f"{about['lang']} {about['name']} {about['version']} {folder} {request.entities}"
    return Parser("spacy", version, parse_chinese if language == CHINESE else parse)


def _tree(parsed: Doc) -> Tree:
    return Tree.joined(
        [word.head.i for word in parsed],
        [word.dep_ for word in parsed],
        [[name.start, name.end - 1] for name in parsed.ents],
    )
