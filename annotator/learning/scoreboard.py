"""Each source's scores on dev and how its suggestions fare, side by side for the Models page."""

from typing import TypedDict, cast

from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus.models import Sentence as Row
from annotator.corpus.models import Split
from annotator.labelling.models import Suggestion, SuggestionSource
from annotator.labelling.suggestions import order_of_sources
from annotator.learning import sources
from annotator.learning.dev_set import is_enough
from annotator.learning.figures import acceptance
from annotator.learning.models import DevReading
from annotator.learning.scores import Score
from annotator.learning.state import state_of
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Sentence
from extraction.scoring import score, scores_to_json

LISTED_MODELS = 5  # the latest, beside the live one


class SourceJson(TypedDict):
    source: SuggestionSource
    version: int | None  # of a model of the project
    place: int | None  # annotators get the lowest that has read a sentence; null: not in use
    scores: dict[str, Score] | None
    sentences: int  # that the scores are of
    earlier: bool  # the scores are from when the model was trained, and not on today's dev labels
    shown: int
    unchanged: int


class SourcesJson(TypedDict):
    sources: list[SourceJson]  # those in use first, by their place
    dev_sentences: int
    dev_decides: bool  # dev has enough labels
    live_chosen: bool  # an admin put the live model first, whatever its scores


def scoreboard(project: Project) -> SourcesJson:
    state, dev = state_of(project), sources.dev_sentences(project)
    use = {(u["source"], u["version"]): u for u in acceptance(project)}

    def row(source: SuggestionSource, reading: sources.Reading, version: int | None) -> SourceJson:
        pairs = [(s.events, reading[s.text]) for s in dev if s.text in reading]
        used = use.get((source, version))
        return {
            "source": source,
            "version": version,
            "place": None,
            "scores": cast(dict[str, Score], scores_to_json(score(pairs))) if pairs else None,
            "sentences": len(pairs),
            "earlier": False,
            "shown": used["shown"] if used else 0,
            "unchanged": used["unchanged"] if used else 0,
        }

    rows, in_use = [], {}
    latest = project.models.defer("breakdown").order_by("-version")[:LISTED_MODELS]
    for model in dict.fromkeys(filter(None, [state.live, *latest])):
        reading = sources.reading_of(project, SuggestionSource.MODEL, dev, model.version)
        rows.append(own := row(SuggestionSource.MODEL, reading, model.version))
        if not own["scores"] and model.report["dev_sentences"]:
            own["scores"], own["sentences"] = model.report["scores"], model.report["dev_sentences"]
            own["earlier"] = True
        if model == state.live:
            in_use[SuggestionSource.MODEL] = own

    measured = DevReading.objects.filter(project=project)
    llm, imported = SuggestionSource.LLM, SuggestionSource.IMPORT
    available = {
        imported: _stored(project, imported).exists(),
        llm: _stored(project, llm).exists() or measured.filter(source=llm).exists(),
        SuggestionSource.STARTER: state.starter is not None,
        SuggestionSource.TEMPLATE: project.templates.exists(),
    }
    for source, there in available.items():
        if there or (source, None) in use:
            number = (state.starter_id or 0) if source == SuggestionSource.STARTER else 0
            reading = (
                _imported(project, dev)
                if source == imported
                else sources.reading_of(project, source, dev, number)
            )
            rows.append(own := row(source, reading, None))
            if there:
                in_use[source] = own

    order = [imported, *order_of_sources(project)]
    # Hints take the place of whatever the templates outrank.
    serving = [s for s in order[: order.index(SuggestionSource.TEMPLATE) + 1] if s in in_use]
    networks = [s for s in serving if s in (SuggestionSource.MODEL, SuggestionSource.STARTER)]
    for place, source in enumerate((s for s in serving if s not in networks[1:]), 1):
        in_use[source]["place"] = place
    return {
        "sources": sorted(rows, key=lambda each: each["place"] or len(order) + 1),
        "dev_sentences": len(dev),
        "dev_decides": is_enough(dev),
        "live_chosen": state.live_chosen,
    }


def _stored(project: Project, source: SuggestionSource) -> QuerySet[Suggestion]:
    own = Row.objects.by_id(project.pk).filter(pk=OuterRef("pk"))
    return Suggestion.objects.filter(Exists(own), source=source)


def _imported(project: Project, dev: list[Sentence]) -> sources.Reading:
    """What an import suggested for dev sentences before they were labelled. Nobody was shown it."""
    rows = (
        _stored(project, SuggestionSource.IMPORT)
        .filter(
            sentence__split=Split.DEV,
            sentence__label__isnull=False,
        )
        .values_list("sentence__text", "events", "schema_version")
    )
    names, texts = Translator(project), {sentence.text for sentence in dev}
    return {text: names.events(events, version) for text, events, version in rows if text in texts}
