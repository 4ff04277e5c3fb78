"""Turn what an admin selected in the concordance, and chose to do with it, into a plan."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from annotator.browsing.words.concordance import WordSearch, current_uses
from annotator.core.errors import ConflictError
from annotator.corpus.lookup import live_sentences
from annotator.labelling.answers import parse_marks, retired_names
from annotator.labelling.corrections import Plan, Standing, standing_labels
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.quality.concordance import tokens_of
from extraction.quality.edits import Edit, Mark, NoPlaceError

MOST_USES = 10_000


class Selected(NamedTuple):
    """A row of the concordance."""

    sentence: int
    position: int
    type: str
    role: str
    revision: str | None = None  # of the label that was on show


def all_matching(project: Project, search: WordSearch) -> list[Selected]:
    uses, unread = current_uses(project, search)
    if unread:
        raise ConflictError(f"The index has yet to read {unread:,} labels. Try again in a moment.")
    rows = uses.filter(search.narrowed).values_list("sentence", "position", "type", "role")
    found = [Selected(*row) for row in rows[: MOST_USES + 1]]
    if len(found) > MOST_USES:
        raise InputError(f"One correction takes at most {MOST_USES:,} uses. Narrow the search.")
    return found


def plan_selection(project: Project, uses: Sequence[Selected], edit: Edit | None, q: str) -> Plan:
    """With no `edit`, the plan sends the sentences to audit."""
    summary = edit.summary if edit else "Sent to audit"
    plan = Plan(f"{summary} for “{q}”" if q else summary, project.schema_version)
    selected = defaultdict(list)
    for use in uses:
        selected[use.sentence].append(use)
    for label in standing_labels(project, selected):
        own = selected.pop(label.sentence)
        for use in own:
            _check_current(label, use.revision)
        if edit is None or label.obstacle:
            plan.add(label, None)
            continue
        tokens = [token for token in tokens_of(label.text) if not token.is_particle]
        marks = [
            Mark(tokens[u.position].span, u.type, u.role) for u in own if u.position < len(tokens)
        ]
        try:
            plan.add(label, edit.apply(label.events, marks))
        except NoPlaceError as error:
            plan.left_alone[str(error)] += 1
    for sentence in live_sentences(project, list(selected)[:1]):
        raise ConflictError(f"Sentence {sentence.pk} has no accepted label.")
    return plan


def plan_edit(
    project: Project, sentence_id: int, events: object, version: int | None, revision: str | None
) -> Plan:
    """One label, as it was left in the editor."""
    label = label_of(project, sentence_id)
    _check_current(label, revision)
    translator, plan = Translator(project), Plan("Edited a label", project.schema_version)
    marked, version = parse_marks(events, version, label.text, project)
    if retired := retired_names(marked, version, translator):
        raise ConflictError(f"The schema has changed, and has no place for: {', '.join(retired)}.")
    plan.add(label, translator.translate(marked, version))
    return plan


def label_of(project: Project, sentence_id: int) -> Standing:
    [sentence] = live_sentences(project, [sentence_id])
    for label in standing_labels(project, [sentence.pk]):
        return label
    raise ConflictError(f"Sentence {sentence_id} has no accepted label.")


def _check_current(label: Standing, revision: str | None) -> None:
    if not label.obstacle and revision not in (None, label.revision):
        raise ConflictError(
            f"The label of “{label.text[:80]}” has changed since you saw it, so nothing was done.",
            code="stale",
        )
