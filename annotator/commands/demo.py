"""Fill the demo's database. Its screenplay is original, and all its answers are model-labelled."""

import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from annotator.accounts.models import User
from annotator.administration.demo_api import ADMIN, SLUG
from annotator.administration.people import find_or_add_user, set_role
from annotator.administration.projects import change_settings, create_project
from annotator.corpus.models import Sentence, Stage
from annotator.importing.films import Details
from annotator.importing.importer import Importer
from annotator.labelling.answers import Answer, flag, submit
from annotator.labelling.corrections import Plan, apply, standing_labels
from annotator.labelling.guidance.precedents import make_precedent
from annotator.labelling.guidance.threads import reply
from annotator.labelling.labels import store_labels
from annotator.labelling.leases import lease
from annotator.labelling.linking.answers import Write, confirm
from annotator.labelling.linking.leases import Desk
from annotator.labelling.models import Annotation, Assignment, Source
from annotator.labelling.rounds import queue_audit
from annotator.labelling.stages import move
from annotator.projects.models import Member, Project, Role
from annotator.quality import practice
from annotator.quality.pilots import answering
from annotator.quality.pilots.setup import start_pilot
from annotator.releases.jobs import release_job
from extraction.events import Event, events_to_json
from extraction.formats.native import read_sentences
from extraction.quality.edits import ChangeType, Mark

HERE = Path(__file__).with_name("demo_data")
ANNOTATORS = ("demo-annotator-1", "demo-annotator-2")

Events = tuple[Event, ...]

# How many of the templates' hits start at each point. The rest are accepted labels.
IN_FILTER, TO_ANNOTATE, HALF_DONE, DISPUTED, AGREED = 12, 20, 2, 4, 16
PRACTICE = 5
PILOT = 6  # of the sentences in the filter
LINKED = 4  # scenes
# Two labels of each of these triggers get a wrong type. The first mistake is corrected below, under
# a new rule, and the second is left for the visitor to find.
MISTAKES = {"runs": "Chase", "gives": "Conversation"}
RULE = "Running to a place is Travel. It is Chase only where the sentence has a pursuer."


@transaction.atomic
def seed_demo() -> None:
    if Project.objects.filter(slug=SLUG).exists():
        return
    admin = User.objects.create_superuser(ADMIN)
    project = create_project(
        SLUG, by=admin, name="Demo (model-labelled)", audit_share=0, link_queue=True
    )
    first, second = (
        set_role(project, find_or_add_user(name), Role.ANNOTATOR, by=admin) for name in ANNOTATORS
    )
    importer = Importer(project, by=admin, details=Details("The Last Ferry", "adventure"))
    importer.run([HERE / "the-last-ferry.fountain"], tell=lambda report: None)

    right = {row.text: row.events for row in read_sentences(HERE / "model-labelled.jsonl")}
    sentences = list(Sentence.objects.live(project).order_by("pk"))
    random.Random(1).shuffle(sentences)
    hits = [sentence for sentence in sentences if sentence.stage == Stage.FILTER]
    accepted = [sentence for sentence in sentences if sentence.stage == Stage.UNMATCHED][::2]
    wrong = _mistakes(project, hits, right)
    labels = right | wrong
    accepted += [sentence for sentence in hits if sentence.text in wrong]
    hits = [sentence for sentence in hits if sentence.text not in wrong]
    piloted = [sentence for sentence in hits[:IN_FILTER] if labels[sentence.text]][:PILOT]
    del hits[:IN_FILTER]
    for sentence in hits:
        move(sentence, Stage.ANNOTATE)
    del hits[:TO_ANNOTATE]

    def take(count: int) -> list[Sentence]:
        chosen = [sentence for sentence in hits if labels[sentence.text]][:count]
        hits[:] = [sentence for sentence in hits if sentence not in chosen]
        return chosen

    for sentence in take(HALF_DONE):
        _answer(first, sentence, labels[sentence.text])
    _make_unassisted(first)
    for sentence in take(DISPUTED):
        _answer(first, sentence, labels[sentence.text])
        _answer(second, sentence, _with_a_slip(labels[sentence.text]))
    agreed = take(AGREED)
    for sentence in agreed:
        _answer(first, sentence, labels[sentence.text])
        _answer(second, sentence, labels[sentence.text])
    queue_audit(project, agreed[0].pk, "Put here to show how an audit works.")

    accepted += hits
    store_labels(project, [(s, labels[s.text]) for s in accepted], Source.IMPORTED)
    for sentence in accepted:
        move(sentence, Stage.ACCEPTED)
    practice.mark(project, [sentence.pk for sentence in agreed[1 : 1 + PRACTICE]], None, by=admin)
    lead = project.members.get(user=admin)
    _correct_under_a_new_rule(lead, [s.pk for s in accepted if s.text in wrong], right)
    _link_scenes(first, second)
    start_pilot(project, "First pilot", by=admin, sentences=[sentence.pk for sentence in piloted])
    _answer_pilot(first, second, labels)
    _settle_a_question(first, lead, agreed, labels)
    release_job.start(project, by=admin, name="v1")


def _trigger(text: str, events: Events) -> str:
    return text[events[0].trigger.start : events[0].trigger.end] if events else ""


def _mistakes(
    project: Project, hits: list[Sentence], right: dict[str, Events]
) -> dict[str, Events]:
    wrong = {}
    for word, name in MISTAKES.items():
        for text in [s.text for s in hits if _trigger(s.text, right[s.text]) == word][:2]:
            first = right[text][0]
            marks = [Mark(first.trigger, first.type, "")]
            wrong[text] = ChangeType(project.schema, name, {}).apply(right[text], marks)
    return wrong


def _correct_under_a_new_rule(admin: Member, ids: list[int], right: dict[str, Events]) -> None:
    project = admin.project
    guidelines = project.guidelines.replace("## Hard cases\n", f"## Hard cases\n- {RULE}\n")
    changes = {"guidelines": guidelines, "guidelines_summary": "Running alone is not a Chase."}
    change_settings(project, changes, by=admin.user)
    plan = Plan("Changed the type to Travel for “runs”", project.schema_version)
    for label in standing_labels(project, ids):
        if _trigger(label.text, label.events) == "runs":
            plan.add(label, right[label.text])
    apply(plan, RULE, by=admin)


def _settle_a_question(
    author: Member, admin: Member, agreed: list[Sentence], labels: dict[str, Events]
) -> None:
    """Answer a flag and make it a precedent, about the trigger that most waiting sentences have."""

    def trigger(text: str) -> str:
        return _trigger(text, labels[text])

    waiting = Sentence.objects.live(admin.project).filter(stage=Stage.ANNOTATE)
    common = Counter(trigger(each.text) for each in waiting if labels[each.text])
    sentence = max(agreed[1 + PRACTICE :], key=lambda each: common[trigger(each.text)])
    word, name = trigger(sentence.text), labels[sentence.text][0].type
    question = f"Is “{word}” the whole trigger here, or do I take in the words around it?"
    ruling = (
        f"“{word}” alone is the trigger of this {name} event. Keep a trigger as short as it can be."
    )
    raised = flag(sentence.assignments.get(user=author.user), question)
    reply(raised, ruling, by=admin, resolve=True)
    make_precedent(sentence.pk, ruling, by=admin)


def _answer_pilot(first: Member, second: Member, labels: dict[str, Events]) -> None:
    """The second slips on every other sentence. The visitor can be the third to answer."""
    for member in first, second:
        for number, item in enumerate(answering.to_answer(member)):
            events = labels[item.text]
            given = _with_a_slip(events) if member is second and number % 2 else events
            raw = events_to_json(given, item.text)
            answering.answer(item.pk, raw, by=member, seconds=len(item.text) / 4)


def _link_scenes(first: Member, second: Member) -> None:
    """Confirm the first scenes as they are proposed, and have one of them linked twice."""
    for number in range(LINKED):
        first.project.link_sample_share = float(number == 0)
        _confirm(first)
    _confirm(second)


def _confirm(member: Member) -> None:
    desk = Desk(member)
    [scene] = desk.hold(1)
    text = desk.text(scene.film_id)
    text.add_links()
    own = {entry.id: events_to_json(entry.events, entry.text) for entry in desk.to_link(scene)}
    confirm(scene, Write(own, seconds=20), by=member)


def _answer(member: Member, sentence: Sentence, events: Events) -> None:
    sentence.refresh_from_db()
    answer = Answer(events_to_json(events, sentence.text), seconds=len(sentence.text) / 4)
    submit(lease(member, sentence), answer, by=member)


def _make_unassisted(member: Member) -> None:
    """Count their answers so far as given without hints, which leaves those to the visitor."""
    own = Assignment.objects.filter(project=member.project, user=member.user)
    own.update(assisted=False, suggestion=None, suggestion_source="")
    Annotation.objects.filter(assignment__in=own).update(as_suggested=None)
    member.sightings.all().delete()


def _with_a_slip(events: Events) -> Events:
    """Leave out an argument, so that there is something to adjudicate."""
    first, *others = events
    return (replace(first, arguments=first.arguments[:-1]), *others)
