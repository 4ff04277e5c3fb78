"""The LLM's labels, as a retrain may learn from them."""

from annotator.core.rows import among, chunks
from annotator.corpus.models import Sentence as Row
from annotator.corpus.splits import held_out_texts
from annotator.learning.llm.choosing import SOURCE, is_worth_asking
from annotator.learning.models import LlmAnswer, LlmUse
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Argument, Event, Sentence, Span
from extraction.training.teaching import ASKED_FOR, Teaching


def llm_teaching(project: Project) -> list[Teaching]:
    """Only whole answers teach: where a part was dropped, the rest would teach its absence."""
    teaches = LlmUse.objects.filter(project=project, teaches=True).exclude(destination="")
    if not teaches.exists() or not is_worth_asking(project):
        return []
    names = Translator(project)
    own = LlmAnswer.objects.filter(project=project, whole=True, failure="")
    versions = set(own.values_list("schema_version", flat=True).distinct())
    own = own.filter(schema_version__in=[v for v in versions if _looked_for_all(names, v)])
    events = {row.digest: names.events(row.events, row.schema_version) for row in own}
    asked = {version: {ASKED_FOR: _attributes_asked(names, version)} for version in versions}
    extra = {row.digest: asked[row.schema_version] for row in own if project.schema.attributes}
    rows = Row.objects.by_id(project.pk).values_list("digest", "text")
    texts = {d: text for some in chunks(events) for d, text in rows.filter(digest__in=among(some))}
    held_out = held_out_texts(project, texts.values())
    sentences = [
        Sentence(str(digest), SOURCE.value, text, events[digest], extra.get(digest, {}))
        for digest, text in sorted(texts.items())
        if text not in held_out
    ]
    return [Teaching(SOURCE.value, sentences)] if sentences else []


def _attributes_asked(names: Translator, version: int) -> list[str]:
    """Today's attributes whose every value was on offer at `version`, for every type."""
    today, then = names.project.schema, names.schema_at(version)
    every = tuple(
        Event(type, Span(0, 1)).with_attributes({name: value})
        for type in then.event_types
        for name, values in then.attributes_of(type).items()
        for value in values[1:]
    )
    offered = {(e.type, *v) for e in names.translate(every, version) for v in e.attributes or ()}
    missed = {
        name
        for type in today.event_types
        for name, values in today.attributes_of(type).items()
        if any((type, name, value) not in offered for value in values[1:])
    }
    return [name for name in today.attributes if name not in missed]


def _looked_for_all(names: Translator, version: int) -> bool:
    """Whether the schema has gained no type or role since `version`, which answers would miss."""
    if version >= names.project.schema_version:
        return version == names.project.schema_version
    span, then = Span(0, 1), names.schema_at(version)
    every = tuple(
        Event(name, span, tuple(Argument(role, span) for role in roles))
        for name, roles in then.event_types.items()
    )
    today = names.translate(every, version)
    return all(
        any(e.type == name for e in today)
        and set(roles) <= {a.role for e in today if e.type == name for a in e.arguments}
        for name, roles in names.project.schema.event_types.items()
    )
