"""Keep parses on disk, so that a retrain parses only the new sentences."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import astuple, replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from extraction.syntax.tree import Parser, Tree, Words


def cached(parser: Parser) -> Parser:
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("SCENEMARK_HOME") or user_cache_dir("scenemark"))
    folder.mkdir(parents=True, exist_ok=True)
    return replace(parser, parse=partial(_parse, parser, folder / "parses.sqlite3"))


def _parse(parser: Parser, path: Path, texts: Sequence[Words]) -> list[Tree]:
    keys = [sha256(json.dumps([parser.name, parser.version, t]).encode()).digest() for t in texts]
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS parse (key BLOB PRIMARY KEY, tree TEXT)")
        trees = {
            key: Tree(*json.loads(tree))
            for key in keys
            for (tree,) in database.execute("SELECT tree FROM parse WHERE key = ?", [key])
        }
        if new := {key: words for key, words in zip(keys, texts, strict=True) if key not in trees}:
            trees.update(zip(new, parser.parse(list(new.values())), strict=True))
            rows = [(key, json.dumps(astuple(trees[key]))) for key in new]
            database.executemany("INSERT OR IGNORE INTO parse VALUES (?, ?)", rows)
    return [trees[key] for key in keys]
