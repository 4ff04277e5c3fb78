"""Label Studio's JSON export of text tasks with Labels and Relations."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.attributes import is_known
from extraction.errors import InputError
from extraction.events import Json, Span
from extraction.formats.documents import Document
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import need, objects, strings
from extraction.formats.relations import LabelledSpan, Relation, conversions, labelled_text
from extraction.formats.spellings import YES


def read(task: Json, context: Context) -> Iterator[Entry]:
    data = need(task, "data", dict)
    answers = [a for a in objects(task, "annotations") if not a.get("was_cancelled")]
    answers = [a for a in answers if a.get("ground_truth")] or answers
    settled = bool(answers)
    if not answers:  # some exports list only the ids of predictions
        answers = [p for p in task.get("predictions") or () if isinstance(p, dict)][-1:]
    key = _text_key(data, answers)
    text = data[key]
    name = context.name(data.get("id"), task.get("id"))
    document = _document(name, answers[-1] if answers else {}, text, context)
    quiet, last = replace(context, lose=lambda _: None), set(document.events)
    if any(set(_document(name, answer, text, quiet).events) != last for answer in answers[:-1]):
        context.lose("task whose annotations differ; only the last is kept, as a suggestion")
        settled = False
    shared = {**other_keys(data, {key}), "document": data.get("document")}
    yield from document.entries(shared, context.lose, settled=settled)


def _text_key(data: Json, answers: list[Json]) -> str:
    """The export names the Text tag but not its field, which usually has the same name."""
    texts = [key for key, value in data.items() if isinstance(value, str)]
    tags = [item.get("to_name") for answer in answers for item in objects(answer, "result")]
    for key in (*tags, "text", "sentence"):
        if key in texts:
            return str(key)
    if len(texts) != 1:
        raise InputError("It is unclear which field of 'data' was labelled. Name it 'text'.")
    return texts[0]


def _document(name: str, answer: Json, text: str, context: Context) -> Document:
    marks: list[LabelledSpan] = []
    said: list[object] = []
    links: list[Relation] = []
    chosen: dict[str, dict[str, str]] = {}  # the attributes of each span
    for number, item in enumerate(objects(answer, "result")):
        if item.get("type") == "labels":
            value = need(item, "value", dict)
            span = Span(need(value, "start", int), need(value, "end", int))
            for label in strings(value, "labels") or ["Unlabelled"]:
                marks.append(LabelledSpan(str(item.get("id", number)), label, span))
                said.append(value.get("text"))
        elif item.get("type") == "relation":
            source, target = str(item.get("from_id")), str(item.get("to_id"))
            if item.get("direction") == "left":
                source, target = target, source
            links += [Relation(source, target, label) for label in strings(item, "labels") or [""]]
        elif item.get("type") == "choices" and "start" in (value := need(item, "value", dict)):
            own = chosen.setdefault(str(item.get("id")), {})
            for choice in strings(value, "choices"):
                # A tick box such as "Negated" is a flag, and any other choice its tag's value.
                own.update(
                    {choice: YES} if is_known(choice) else {str(item.get("from_name")): choice}
                )
        else:
            context.lose(f"result of the kind {str(item.get('type'))[:40]!r} left out")
    marks = [m._replace(attributes=tuple(chosen.get(m.key, {}).items())) for m in marks]
    return labelled_text(name, text, _in_code_points(text, marks, said), links, context)


def _in_code_points(text: str, marks: list[LabelledSpan], said: list[object]) -> list[LabelledSpan]:
    def misses(option: list[LabelledSpan]) -> Iterator[str]:
        for mark, words in zip(option, said, strict=True):
            cut = text[slice(*mark.span)]
            if isinstance(words, str) and _plain(words) != _plain(cut):
                start, end = mark.span
                yield f"The offsets {start}-{end} cut {cut!r}, but the span's text is {words!r}."

    for _, option in conversions(text, marks):
        if not any(misses(option)):
            return option
    raise InputError(next(misses(marks)))


def _plain(words: str) -> list[str]:
    return words.replace("\\n", " ").split()  # the editor spells a line end as \n
