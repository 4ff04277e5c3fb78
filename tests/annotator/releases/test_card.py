"""The card tells what happened to the labels, whatever the settings say by then."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.corpus.models import Visibility
from annotator.corpus.visibility import set_visibility
from annotator.labelling.models import Annotation
from annotator.labelling.rounds import send_back, set_aside
from annotator.releases.freezing import freeze
from annotator.releases.reading import release_folder
from tests.annotator.label_files import rows_of
from tests.annotator.scenes import both_answer
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences, suggest


def frozen(project, file="README.md", **options):
    project.refresh_from_db()
    release = freeze(project, f"v{project.releases.count()}", by=None, **options)
    with release_folder(release) as folder:
        return (folder / file).read_text()


def section(card, title):
    """Its prose, and each row of its table as a name and a total."""
    body = card.split(f"## {title}\n")[1].split("\n## ")[0].strip().splitlines()
    rows = [line.strip("| ").split(" | ") for line in body if line.startswith("|")][2:]
    prose = " ".join(line for line in body if line and not line.startswith("|"))
    return prose, {name: sum(map(int, cells)) for name, *cells in rows}


@pytest.fixture
def configure(admin, run_jobs):
    def configure(**settings):
        assert admin.patch(admin.base, settings).status_code == 200
        run_jobs()

    return configure


def test_sentences_that_skipped_the_templates_are_not_said_to_be_screened(project, ann, bo):
    both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    card = frozen(project)
    assert (
        "template" not in card.replace("came from a template", "").lower() and "filter" not in card
    )
    assert section(card, "Selection")[1] == {"Sent to annotation by an admin, without screening": 1}
    assert "This release has no dev or test set." in card


def test_a_filter_that_was_turned_off_and_on_counts_where_it_was_used(project, ann, bo, configure):
    add_sentences(project, EXAMPLE, screened=True)
    ann.answer(queue="filter", verdict="keep"), ann.answer(), bo.answer()
    add_sentences(project, "Mia shoots Rex.", "Rex shoots Mia.", screened=True)
    configure(filter_hits=False)
    for person in (ann, bo, ann, bo):
        person.answer()
    while_off = section(frozen(project), "Selection")
    configure(filter_hits=True)
    assert section(frozen(project), "Selection") == while_off
    assert while_off[1] == {
        "A template matched it, and a person kept it in the filter": 1,
        "A template matched it, and it went straight to annotation": 2,
    }


def test_a_label_of_one_person_stays_so_after_the_team_grows(project, ann, configure):
    configure(annotations_per_sentence=1)
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    ann.answer(SHOOTS)
    configure(annotations_per_sentence=2)
    card = frozen(project)
    assert "Two people" not in card
    assert section(card, "Protocol") == (
        "People who labelled: 1.",
        {"One person alone: one annotation per sentence, with no second opinion": 1},
    )
    assert section(card, "Suggestions")[1] == {"The only annotator": 1}


def test_the_card_says_what_machine_labels_taught_the_models_that_suggested(project, ann, bo):
    for version, taught in enumerate(({"starter": 900, "teacher": 2000}, {"llm": 5}), 1):
        facts = {"schema_version": 1, "labels": 0, "hours": 0, "held_out_scenes": False}
        project.models.create(version=version, report={"taught_by": taught}, breakdown={}, **facts)
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    ann.answer(SHOOTS), bo.answer(SHOOTS)
    both_answer(project, {ann: [], bo: []}, "Ruth shoots.")
    prose, _ = section(frozen(project), "Suggestions")
    assert "a model trained in the project (1)" in prose and "a template (1)" in prose
    assert "a larger model labelled (up to 2,000), the starter's original sentences (up" in prose
    assert "language model" not in prose


def test_an_imported_model_is_not_said_to_be_trained_in_the_project(project, ann, bo):
    facts = {"schema_version": 1, "labels": 0, "hours": 0, "held_out_scenes": False}
    project.models.create(version=1, imported_from="model.zip", report={}, breakdown={}, **facts)
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    ann.answer(SHOOTS), bo.answer(SHOOTS)
    prose, _ = section(frozen(project), "Suggestions")
    assert "imported with unknown training data (1)" in prose and "trained in" not in prose


def test_who_saw_a_suggestion_is_counted_from_the_answers(project, ann, bo, configure):
    configure(both_see_suggestions=True)
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    ann.answer(SHOOTS), bo.answer(SHOOTS)
    configure(both_see_suggestions=False)
    both_answer(project, {ann: [], bo: []}, "Rain.")
    accept(add_sentences(project, "Imported.")[0])
    assert section(frozen(project), "Suggestions") == (
        "An annotator saw a suggestion for 1 of the 2 sentences annotated in this project. "
        "The suggestions came from a model trained in the project (1).",
        {"Neither annotator": 1, "Both annotators": 1},
    )


def test_work_outside_the_release_is_not_on_its_card(project, ann, bo, cy, configure):
    configure(audit_share=1)
    archived = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    cy.answer(queue="audit")
    assert "audited at random: 1, of which the auditor changed 1." in frozen(project)
    set_visibility(archived.script, Visibility.ARCHIVED)
    both_answer(project, {ann: []}, "Half done.")
    accept(add_sentences(project, "Imported.")[0])
    card = frozen(project)
    assert section(card, "Protocol")[0] == "Every label was imported."
    assert section(card, "Selection")[1] == {"Imported with its label": 1}
    assert "Two people" not in card


def test_the_answers_of_a_label_do_not_rest_on_the_clock(project, ann, bo):
    sentence = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    send_back(project, [sentence.pk], by=None)
    late = Person(project, "dee").answer(SHOOTS)
    Annotation.objects.filter(assignment=late["id"]).update(at=timezone.now() - timedelta(hours=2))

    def people():
        (row,) = rows_of(frozen(project, "answers.jsonl", answers=True))
        return [answer["person"] for answer in row["answers"]]

    first_round = [f"person-{person.member.pk}" for person in (ann, bo)]
    assert people() == first_round
    set_aside(project, sentence.pk, by=None)
    assert people() == first_round


def test_a_project_without_templates_is_not_said_to_have_screened(project, ann, bo):
    project.templates.all().delete()
    add_sentences(project, EXAMPLE, screened=True)
    ann.answer(), bo.answer()
    card = frozen(project)
    assert section(card, "Selection")[1] == {"Not screened: the project had no templates": 1}
    assert "Template recall" not in card
