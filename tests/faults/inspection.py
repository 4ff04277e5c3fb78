"""Hold the database against the people's receipts and the protocol's rules."""

from collections import Counter, defaultdict

from annotator.core.storage import names_in
from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.labelling.linking.models import ConfirmedLinks, LinkAnswer
from annotator.labelling.models import Annotation, Assignment, CorrectedLabel, Label, LabelIndex
from annotator.learning.models import LearningState, ModelVersion, StarterModel
from annotator.quality.models import WordUse
from extraction.events import events_from_json
from extraction.quality.concordance import Use, uses_of


def violations(ledger):
    """How often each promise was broken."""
    return {**_in_answers(ledger.receipts), **_in_chores(ledger), **_in_indexes(), **_in_models()}


def _in_answers(receipts):
    stored = Annotation.objects.in_bulk()
    assignments = Assignment.objects.in_bulk()
    latest = {receipt.assignment: receipt.annotation for receipt in receipts}
    keys = Counter((a.assignment_id, a.key) for a in stored.values())
    held = defaultdict(list)
    for a in assignments.values():
        if a.state in ("leased", "submitted"):
            held[a.sentence_id, a.queue].append(a)

    def is_kept(receipt):
        annotation = stored.get(receipt.annotation)
        facts = annotation and (annotation.assignment_id, annotation.events, annotation.late)
        return facts == (receipt.assignment, receipt.events, False)

    def counts(assignment, annotation):
        found = assignments.get(assignment)
        return found and (found.state, found.answer_id) == ("submitted", annotation)

    def answers(sentence, queue):
        return [stored[a.answer_id].events for a in held[sentence, queue] if a.answer_id]

    def follows(label):
        votes = answers(label.pk, "annotate")
        if label.source == "imported":
            return not votes
        if label.source == "corrected":
            history = label.sentence.corrections.filter(undone=False, replaced__isnull=False)
            return history.exists() and [event["type"] for event in label.events] == ["Fight"]
        if label.source == "agreed":
            return votes == [label.events] * 2
        queue = "audit" if label.source == "audited" else "adjudicate"
        return len(votes) == 2 and label.events in answers(label.pk, queue)

    voters = {s: [a.user_id for a in row] for (s, q), row in held.items() if q == "annotate"}
    judges = [a for a in assignments.values() if a.queue == "adjudicate" and a.answer_id]
    sentences = Sentence.objects.values_list("pk", "stage", "taken")
    open_ones = sentences.filter(stage__in=["annotate", "adjudicate"])
    return {
        "lost": sum(not is_kept(receipt) for receipt in receipts),
        "not_counted": sum(not counts(*pair) for pair in latest.items()),
        "doubled": sum(times - 1 for times in keys.values()),
        "third_votes": sum(len(row) > 2 or len(set(row)) < len(row) for row in voters.values()),
        "both_assisted": sum(sum(a.assisted for a in held[s, "annotate"]) > 1 for s in voters),
        "own_judges": sum(a.user_id in voters.get(a.sentence_id, ()) for a in judges),
        "wrong_labels": sum(not follows(label) for label in Label.objects.all()),
        "missing_labels": sentences.filter(stage="accepted", label=None).count(),
        "wrong_slot_counts": sum(len(held[pk, stage]) != taken for pk, stage, taken in open_ones),
        "unsettled": sum(
            stage == "annotate" and len(answers(pk, stage)) == 2 for pk, stage, _ in open_ones
        ),
        "unended_jobs": Job.objects.exclude(state__in=["done", "failed"]).count(),
    }


def _in_chores(ledger):
    corrected = Counter(CorrectedLabel.objects.values_list("correction", flat=True))
    linked = Counter(LinkAnswer.objects.values_list("assignment", flat=True))
    in_force = dict(ConfirmedLinks.objects.values_list("sentence", "answer"))
    latest = {int(pk): a.pk for a in LinkAnswer.objects.order_by("pk") for pk in a.events}
    return {
        "lost_corrections": sum(corrected[pk] != n for pk, n in ledger.corrections.items()),
        "lost_links": (ledger.links - linked).total(),
        "doubled_links": (linked - ledger.links).total(),
        "links_not_in_force": len(in_force.items() ^ latest.items()),
    }


def _in_indexes():
    """Labels that the word index has yet to read are left out, since a page reads them first."""
    types, words = Counter(), Counter()
    for label in Label.objects.select_related("sentence"):
        events = events_from_json(label.events)
        types.update((label.pk, event.type) for event in events)
        if label.indexed:
            words.update((label.pk, *use) for use in uses_of(label.sentence.text, events))
    types.subtract(LabelIndex.objects.filter(role="").values_list("sentence", "type"))
    read = WordUse.objects.filter(sentence__label__indexed__gt=0)
    words.subtract(read.values_list("sentence", *Use._fields))
    return {
        "wrong_label_index": sum(map(abs, types.values())),
        "wrong_word_index": sum(map(abs, words.values())),
    }


def _in_models():
    makers = Job.objects.filter(kind__in=["retrain", "import a model"], state="done")
    made = Counter(ModelVersion.objects.values_list("job", flat=True))
    kept = [*ModelVersion.objects.filter(has_weights=True), *StarterModel.objects.all()]
    with_model = LearningState.objects.exclude(live=None, starter=None).values("project")
    waiting = Sentence.objects.filter(project__in=with_model, stage="annotate", split="train")
    return {
        "lost_or_doubled_models": sum(made[job.pk] != 1 for job in makers),
        "models_without_files": sum(not names_in(f"{model.folder}/model") for model in kept),
        "never_suggested": waiting.filter(suggestion=None, label=None).count(),
    }
