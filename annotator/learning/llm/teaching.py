"""The LLM's labels, as a retrain may learn from them."""

from annotator.core.rows import among, chunks
from annotator.corpus.models import Sentence as Row
from annotator.corpus.splits import held_out_texts
from annotator.learning.llm.choosing import SOURCE, is_worth_asking
from annotator.learning.models import LlmAnswer, LlmUse
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Argument, Event, Sentence, Span
from extraction.training.teaching import Teaching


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
    rows = Row.objects.by_id(project.pk).values_list("digest", "text")
    texts = {d: text for some in chunks(events) for d, text in rows.filter(digest__in=among(some))}
    held_out = held_out_texts(project, texts.values())
    sentences = [
        Sentence(str(digest), SOURCE.value, text, events[digest])
        for digest, text in sorted(texts.items())
        if text not in held_out
    ]
    return [Teaching(SOURCE.value, sentences)] if sentences else []


def _looked_for_all(names: Translator, version: int) -> bool:
    """Whether the schema has gained no type or role since `version`, which answers would miss."""
    change = names.project.schema_changes.filter(version__gt=version).order_by("version").first()
    if change is None:
        return version == names.project.schema_version
    span, then = Span(0, 1), Project(schema_text=change.schema_before).schema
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
