"""Tell a file's format, also where it is one that we know but do not read."""

from pathlib import Path

from extraction.errors import InputError
from extraction.events import Json
from extraction.formats.records import read_records

JSON_SUFFIXES = (".jsonl", ".json", ".ndjson", ".jsonlines")
STANDOFF_SUFFIXES = (".ann", ".a2", ".a1")  # where a text has several, the first is read
DETECTION_RECORDS = 200

UNREAD = {
    "webanno-tsv": "This is WebAnno TSV, which is not read. Open it in INCEpTION, and export it "
    "as UIMA CAS XMI.",
    "inception-backup": "This INCEpTION project has its annotations only in INCEpTION's own binary "
    "form. Export it again, with UIMA CAS XMI as the secondary format.",
    "uima-legacy-json": "This is UIMA's legacy JSON, which is not read. Export as UIMA CAS XMI.",
    "conll": "This is CoNLL, whose tags do not say which event an argument belongs to. Convert it "
    "with brat's tools/conll02tostandoff.py, or import its sentences without labels.",
    "ace": "This is ACE or ERE XML, which is not read. Convert it with TextEE's or OneIE's "
    "preprocessing scripts, and import their JSON.",
    "prodigy": "This is Prodigy's layout, which is not read. Write its spans as doccano's "
    "'entities', and its relations with 'from_id', 'to_id' and 'type'.",
    "dygie": "This is DyGIE++'s layout, which can be exported but not imported. Import the "
    "dataset's TextEE or OneIE version.",
    "label-studio-min": "This is Label Studio's JSON-MIN, which has no relations. Export as JSON.",
}
_SUFFIXES = {
    **dict.fromkeys(STANDOFF_SUFFIXES, "brat"),
    **dict.fromkeys((".conll", ".conllu", ".iob", ".bio"), "conll"),
    ".xmi": "uima",
    ".ser": "inception-backup",
}
_OPENINGS = {
    b"#FORMAT=WebAnno": "webanno-tsv",
    b"<xmi:XMI": "uima",
    b"<source_file": "ace",
    b"<deft_ere": "ace",
}


def detect(path: Path) -> str:
    """A format of `READERS` or of `UNREAD`. In JSON, the first record that shows one decides."""
    if format := named_format(path):
        return format
    if path.suffix.lower() not in JSON_SUFFIXES and not _opening(path).startswith((b"{", b"[")):
        raise InputError(
            f"{path.name} is not a labelled file. Labels come in JSON, in JSON Lines, in UIMA's "
            ".xmi, or in brat's .ann (or BioNLP's .a1 and .a2) with its .txt."
        )
    for _, (_, record) in zip(range(DETECTION_RECORDS), read_records(path), strict=False):
        if isinstance(record, dict) and (format := format_of(record)):
            return format
    return "jsonl"


def named_format(path: Path) -> str | None:
    """The format of a file that is not JSON, if its suffix or its first lines give one."""
    if path.is_dir():  # one document of an INCEpTION project
        return "uima"
    if (suffix := path.suffix.lower()) in _SUFFIXES or suffix in JSON_SUFFIXES:
        return _SUFFIXES.get(suffix)
    opening = _opening(path)
    return next((format for mark, format in _OPENINGS.items() if mark in opening), None)


def format_of(record: Json) -> str | None:
    keys = (("events", "jsonl"), ("event_list", "duee"), ("event_mentions", "textee"))
    by_labels = next((format for key, format in keys if key in record), None)
    # A row with text and labels may have kept any other key from the file that it came in.
    if by_labels and "text" in record:
        return by_labels
    for format, marks in _KEYS:
        if marks <= record.keys():
            return format
    if isinstance(record.get("content"), list) and "text" not in record:
        return "maven"
    if by_labels:
        return by_labels
    if isinstance(record.get("data"), dict) and "text" not in record:
        return "label-studio"
    if any(isinstance(record.get(key), list) for key in ("entities", "label", "labels")):
        return "doccano"
    return "textee" if "tokens" in record and "doc_id" in record else None


_KEYS = (
    ("uima", {"%FEATURE_STRUCTURES"}),
    ("uima-legacy-json", {"_views"}),
    ("rams", {"evt_triggers"}),
    ("casie", {"cyberevent"}),
    ("casie", {"content", "sourcefile"}),
    ("dygie", {"doc_key"}),
    ("dygie", {"event", "sentence"}),
    ("label-studio-min", {"annotation_id", "annotator"}),
    ("prodigy", {"_input_hash", "spans"}),
)


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(512).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
