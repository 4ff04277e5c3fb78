"""Keep what each source of suggestions finds in dev, and put the sources in order by it.

A reading holds events and no scores, so any two sources are compared on the sentences that both
have read, against today's labels, and nothing reads a sentence twice.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cmp_to_key

from django.db import transaction
from django.db.models import QuerySet

from annotator.corpus.initial_stage import project_screen, text_digest
from annotator.labelling.models import SuggestionSource
from annotator.labelling.suggestions import USUAL_ORDER, set_order
from annotator.learning.dev_set import dev_labels, is_enough
from annotator.learning.models import DevReading, LearningState
from annotator.learning.preannotation import start_preannotation
from annotator.learning.scores import mean_f1
from annotator.learning.state import lock_state, state_of
from annotator.projects.log import record
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Event, Sentence, events_to_stored
from extraction.prediction.hints import template_hints

MOST_COMPARED = 1000
_ORDER_RESTS_ON = ("live_id", "live_chosen", "starter_id")

Reading = dict[str, tuple[Event, ...]]  # by text, in today's names


def dev_sentences(project: Project) -> list[Sentence]:
    """The sentences that sources are scored on. Any prefix is a random sample."""
    return dev_labels(project, MOST_COMPARED)


def unread(
    project: Project, source: SuggestionSource, dev: Iterable[Sentence], number: int = 0
) -> list[Sentence]:
    """Those that the source has no reading of. `number` tells one model from another."""
    row = _rows(project, source, number).first()
    return [s for s in dev if not row or _key(s.text) not in row.found]


@transaction.atomic
def store_reading(
    project: Project,
    source: SuggestionSource,
    found: Mapping[str, Sequence[Event] | None],
    *,
    schema_version: int,
    number: int = 0,
) -> None:
    """Add to a source's reading. None marks a text that it learnt from, and is not scored on."""
    lock_state(project)
    row, _ = DevReading.objects.get_or_create(project=project, source=source, number=number)
    for text, events in found.items():
        stored = None if events is None else [schema_version, events_to_stored(events)]
        row.found[_key(text)] = stored
    row.save(update_fields=["found"])


def record_reading(
    project: Project,
    source: SuggestionSource,
    found: Mapping[str, Sequence[Event] | None],
    *,
    schema_version: int,
    number: int = 0,
) -> None:
    """Store a reading, and order the sources again."""
    store_reading(project, source, found, schema_version=schema_version, number=number)
    rank_sources(project)


def forget_reading(project: Project, source: SuggestionSource) -> None:
    DevReading.objects.filter(project=project, source=source).delete()
    rank_sources(project)


def reading_of(
    project: Project, source: SuggestionSource, dev: Sequence[Sentence], number: int = 0
) -> Reading:
    if source == SuggestionSource.TEMPLATE:
        screen = project_screen(project)
        texts = [sentence.text for sentence in dev] if screen.templates else []
        return {text: template_hints(text, screen.matches(text)) for text in texts}
    row, names = _rows(project, source, number).first(), Translator(project)
    stored = ((s.text, row.found.get(_key(s.text))) for s in dev) if row else ()
    return {text: names.events(own[1], own[0]) for text, own in stored if own}


def rank_sources(project: Project) -> None:
    """Let the best source on dev suggest. Sources that dev cannot judge keep their usual place."""
    project.refresh_from_db()
    state = state_of(project)
    order = _best_first(state, dev_sentences(project))  # before annotators have to wait for it
    with transaction.atomic():
        now = lock_state(project)
        # Whoever changed the models meanwhile orders the sources too.
        same = all(getattr(now, name) == getattr(state, name) for name in _ORDER_RESTS_ON)
        if same and set_order(project, order):
            record(project, "ordered the sources of suggestions", by=None, sources=order)
            start_preannotation(project, by=None)


def _best_first(state: LearningState, dev: Sequence[Sentence]) -> list[SuggestionSource]:
    model, starter = SuggestionSource.MODEL, SuggestionSource.STARTER
    numbers = {model: state.live.version if state.live else 0, starter: state.starter_id or 0}
    readings = {s: reading_of(state.project, s, dev, numbers.get(s, 0)) for s in USUAL_ORDER}
    judged = [s for s in USUAL_ORDER if is_enough([d for d in dev if d.text in readings[s]])]

    def lead_of_second(first: SuggestionSource, second: SuggestionSource) -> int:
        both = [s for s in dev if s.text in readings[first] and s.text in readings[second]]
        one, other = (
            mean_f1([(s.events, readings[source][s.text]) for s in both])
            for source in (first, second)
        )
        return (other > one) - (other < one) if is_enough(both) else 0

    best = iter(sorted(judged, key=cmp_to_key(lead_of_second)))
    order = [next(best) if source in judged else source for source in USUAL_ORDER]
    # Until both have read enough of dev, the sentences that the live model was scored on decide.
    contest = state.live.report.get("starter_contest") if state.live and state.starter else None
    if contest and contest["theirs"] > contest["own"] and not {model, starter} <= set(judged):
        first, second = sorted(map(order.index, (model, starter)))
        order[first], order[second] = starter, model
    return sorted(order, key=lambda source: source != model) if state.live_chosen else order


def _rows(project: Project, source: SuggestionSource, number: int) -> QuerySet[DevReading]:
    return DevReading.objects.filter(project=project, source=source, number=number)


def _key(text: str) -> str:
    return str(text_digest(text))
