"""Hold the database against the people's receipts and the protocol's rules."""

from collections import Counter, defaultdict

from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.labelling.models import Annotation, Assignment, Label


def violations(receipts):
    """How often each promise was broken."""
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
        "own_judges": sum(a.user_id in voters.get(a.sentence_id, ()) for a in judges),
        "wrong_labels": sum(not follows(label) for label in Label.objects.all()),
        "missing_labels": sentences.filter(stage="accepted", label=None).count(),
        "wrong_slot_counts": sum(len(held[pk, stage]) != taken for pk, stage, taken in open_ones),
        "unsettled": sum(
            stage == "annotate" and len(answers(pk, stage)) == 2 for pk, stage, _ in open_ones
        ),
        "unended_jobs": Job.objects.exclude(state__in=["done", "failed"]).count(),
    }
