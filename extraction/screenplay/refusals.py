"""Refuse files that are not scripts, by saying what they are. Their text must never be labelled."""

import re
from pathlib import Path

from extraction.errors import InputError

_SAVE_AS = {
    **dict.fromkeys((".doc", ".pages", ".wpd", ".wps"), "Word (.docx) or PDF"),
    **dict.fromkeys(
        (".fdr", ".fadein", ".celtx", ".highland", ".trelby", ".osf", ".kitsp", ".starc", ".mmsw"),
        "Final Draft (.fdx) or PDF",
    ),
}
SUFFIXES_TO_CONVERT = tuple(_SAVE_AS)
_SUFFIXES = {
    "XML": ".xml .xmi .svg .xsd .tei .plist",
    "data": ".json .jsonl .yaml .yml .toml .ini .cfg .sql .csv .tsv .ann .a1 .a2 .conll .conllu",
    "subtitles": ".srt .vtt .ass .ssa .sub .sbv",
    "LaTeX": ".tex .bib",
    "source code": ".py .js .ts .css .java .cpp .sh .ipynb",
}
_STARTS = {
    "XML": r"<\?xml\b|<!DOCTYPE (?!html)|<(?!html|body|pre\b)[\w:]+ [^<>]{0,500}\bxmlns\b",
    "JSON": r'\{\s*"[^"\n]{0,200}"\s*:|\[\s*(?:\{\s*"|\[\s*["\d]|"[^"\n]*"\s*[,\]])',
    "a Trelby file": r"#Version \d+\s+#(?:Begin|Start|Title)",
    "LaTeX": r"(?:%.*+\s++)*+\\(?:documentclass|begin\{|usepackage)",
    "subtitles": r"WEBVTT|\[Script Info\]|\d+\s+\d\d:\d\d:\d\d[,.]\d+ ?-->",
    "PostScript": r"%!PS",
    "source code": r"#!/",
    "an email or a saved web archive": r"(?:[\w-]+: .*\r?\n){0,20}MIME-Version: ",
}
# A file is one of these when most of its lines are.
_LINES = {
    "XML": r"\s*<(?!/?(?:b|i|u|p|br|pre|font|center)\b)/?[\w:-]+(?: [^<>]*)?/?>.*",
    "a file of annotations": r"[TERA]\d+\t.+|\S+(?:\s\S+){0,3}\s(?:O|[BI]-[\w.:-]+)",
    "a table": r"(?:[^\t]+\t){2}.+|(?:[^,]{0,200},(?! )){2}.*|(?:[^;]{0,200};(?! )){2}.*",
    "data or source code": (
        r"\s*(?:- )?\"?[a-z_][\w.-]*\"?(?: ?= ?\S.*|:(?: .*[^.!?])?)|.*[{};]|\s*[\]}],?"
        r"|\s*(?:import|def|class|return|const|var|function) .*[^.!?,a-z]"
    ),
}
_SAMPLE = 20_000  # characters
_FEWEST_LINES = 3


def check_suffix(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise InputError(f"{path.name} is a {suffix} file. Save it as {_SAVE_AS[suffix]}.")
    for what, suffixes in _SUFFIXES.items():
        if suffix in suffixes.split():
            raise InputError(f"{path.name} is {what} ({suffix}), not a script.")


def check_content(text: str, name: str) -> None:
    sample = text[:_SAMPLE].lstrip("\ufeff \t\r\n")
    lines = [line.rstrip()[:300] for line in sample.splitlines() if line.strip()][:100]
    found = [what for what, start in _STARTS.items() if re.match(start, sample)]
    if len(lines) >= _FEWEST_LINES:
        for what, pattern in _LINES.items():
            if sum(bool(re.fullmatch(pattern, line)) for line in lines) > 0.7 * len(lines):
                found.append(what)
    elif re.fullmatch(r"<([\w:]+)[^<>]*><.*</\1>\s*", sample, re.S):
        found.append("XML")
    if found:
        raise InputError(f"{name} is {found[0]}, not a script.")
