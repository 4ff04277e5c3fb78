import pytest

from annotator.corpus.models import Visibility
from annotator.corpus.visibility import set_visibility
from annotator.labelling.rounds import queue_audit
from annotator.quality.agreement import project_agreement
from tests.annotator.scenes import HALF, both_answer
from tests.support import EXAMPLE, SHOOTS, add_sentences, suggest


def figures(admin, path="agreement"):
    return admin.get(f"{admin.base}/quality/{path}").json()


def test_no_shared_sentence_gives_no_number(project, admin, ann):
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    assert project_agreement(project) is None
    assert figures(admin) == {"overall": None, "assisted": [None] * 3, "pairs": []}
    assert admin.get(f"{admin.base}/dashboard").json()["agreement"] is None


def test_a_miss_counts_and_scores_nothing(project, ann, bo):
    both_answer(project, {ann: [SHOOTS], bo: []})
    found = project_agreement(project)
    assert (found["pairs"], found["same"]) == (1, 0)
    assert {measure["f1"]["value"] for measure in found["measures"].values()} == {0}


def test_agreeing_on_no_event_gives_no_f1(project, ann, bo):
    both_answer(project, {ann: [], bo: []})
    found = project_agreement(project)
    assert (found["same"], found["measures"]["event"]["f1"], found["has_event"]) == (1, None, None)


def test_figures_by_pair_suggestion_type_and_role(project, admin, ann, bo, cy):
    project.templates.all().delete()  # or their hints would assist every pair
    both_answer(project, {ann: [SHOOTS], bo: [HALF]})
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    ann.answer(SHOOTS)
    cy.answer(SHOOTS)
    found = figures(admin)
    overall = found["overall"]["measures"]
    assert (overall["argument_cls"]["shared"], overall["argument_cls"]["total"]) == (5, 11)
    assert overall["event"]["f1"]["value"] == 0.5
    assert [group and group["same"] for group in found["assisted"]] == [0, 1, None]
    pairs = [(pair["people"], pair["agreement"]["same"]) for pair in found["pairs"]]
    assert pairs == [(["ann", "bo"], 0), (["ann", "cy"], 1)]
    parts = figures(admin, "agreement/parts")
    [fire] = parts["types"]
    assert (fire["triggers"]["f1"]["value"], fire["arguments"]) == (1, overall["argument_cls"])
    roles = {role["name"]: role["arguments"]["f1"]["value"] for role in parts["roles"]}
    assert roles == {"Attacker": 1, "Victim": 1, "Weapon": pytest.approx(2 / 3)}


def test_a_renamed_type_stays_one_row(project, admin, ann, bo):
    both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    before = project.schema_text
    project.schema_text, project.schema_version = before.replace(SHOOTS["type"], "Gunfight"), 2
    project.save()
    project.schema_changes.create(
        version=2, types={SHOOTS["type"]: "Gunfight"}, schema_before=before
    )
    renamed = [{**SHOOTS, "type": "Gunfight"}]
    both_answer(project, {ann: renamed, bo: renamed})
    [row] = figures(admin, "agreement/parts")["types"]
    assert (row["name"], row["triggers"]["shared"]) == ("Gunfight", 2)


def test_an_archived_script_does_not_count(project, ann, bo):
    set_visibility(both_answer(project, {ann: [SHOOTS], bo: []}).script, Visibility.ARCHIVED)
    assert project_agreement(project) is None


def test_only_random_audits_estimate_the_errors_left(project, admin, ann, bo, cy):
    unaudited = [both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]}) for _ in range(9)]
    assert figures(admin, "audits")["errors_left"] is None
    project.audit_share = 1
    project.save()
    for verdict in (SHOOTS, SHOOTS, SHOOTS, HALF):
        both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
        cy.answer(verdict, queue="audit")
    queue_audit(project, unaudited[0].pk, "Doubted.")
    cy.answer(queue="audit")
    found = figures(admin, "audits")
    assert found["random"] == {"waiting": 0, "checked": 4, "changed": 1}
    assert found["chosen"] == {"waiting": 0, "checked": 1, "changed": 1}
    assert (found["error_rate"]["value"], found["unchecked"]) == (0.25, 8)
    assert found["errors_left"] == {"value": 2, "low": 0, "high": 6}
