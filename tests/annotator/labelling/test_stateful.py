"""Whatever four people and an admin's jobs do, in whatever order, the protocol's promises hold.

A seeded walk draws actions by weight. It keeps its own record of what each person was shown and
told, from the API's replies alone, and holds the database against that record.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from types import SimpleNamespace

import pytest

from annotator.corpus.models import Sentence
from annotator.labelling.models import Assignment, Label
from annotator.labelling.slots import holders
from annotator.learning.training_data import freeze, learnt_from, unlabelled_in
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.training.recipe import Recipe
from tests.annotator.counts import assert_counts_agree
from tests.annotator.labelling.walk import steering
from tests.annotator.labelling.walk.administering import Administering
from tests.annotator.labelling.walk.annotating import Annotating
from tests.annotator.labelling.walk.correcting import Correcting
from tests.annotator.labelling.walk.guiding import Guiding

STEPS = 500
WEIGHTS = {
    "work": 30,
    "open_tab": 8,
    "write_in_old_tab": 20,
    "end_leases": 3,
    "send_back": 4,
    "read_history": 4,
    "read_film": 0.5,
    "read_overruled": 1,
    "download": 0.7,
    "suggest": 2,
    "import_script": 3,
    "import_labels": 2,
    "archive": 2,
    "correct_script": 2,
    "change_schema": 1,
    "switch_filter": 1,
    "read_concordance": 1.5,
    "preview_correction": 4,
    "apply_correction": 3,
    "import_corrections": 0.4,
    "undo_correction": 2,
    "switch_annotating": 0.6,
    "make_precedent": 2,
    "search_precedents": 1,
    "ask_for_precedents": 5,
    "flag_and_reply": 2,
    "read_replies": 2,
    "change_guidelines": 0.7,
}


class Walk(Annotating, Guiding, Correcting, Administering, steering.Steering):
    """Every action, and the promises that are checked after each."""

    def check_answers(self):
        """Every acknowledged answer stands whole, and nothing else counts as an answer."""
        names = Translator(self.project)
        submitted = Assignment.objects.filter(state="submitted").select_related("answer")
        assert {
            a.pk: (a.answer_id, set(names.events(a.answer.events, a.answer.schema_version)))
            for a in submitted
        } == {
            pk: (annotation, set(names.events(events, version)))
            for pk, (annotation, events, version) in self.record.answers.items()
        }
        rounds = defaultdict(lambda: defaultdict(list))
        for assignment in submitted.order_by("answer_id"):
            rounds[assignment.sentence_id, assignment.round][assignment.queue].append(assignment)
        for sentence in Sentence.objects.select_related("label"):
            self.check_round(sentence, rounds[sentence.pk, sentence.round], names)

    def check_round(self, sentence, answers, names):
        def said(stored):
            return set(names.events(stored.events, stored.schema_version))

        blind, third = answers["annotate"], answers["adjudicate"]
        if sentence.stage in ("filter", "annotate", "adjudicate", "audit"):
            assert sentence.taken == len(holders(sentence))
        assert len({a.user_id for a in blind + third}) == len(blind + third) <= 3
        assert sum(a.assisted for a in blind) <= (sentence.split == "train")
        if len(blind) == 1:
            assert (sentence.stage, third) == ("annotate", [])
        elif blind and sentence.stage != "adjudicate":
            assert sentence.stage in ("accepted", "audit")
            answer = (blind + third + answers["audit"])[-1].answer
            latest_then, corrected = self.record.corrected.get(sentence.pk, (0, None))
            assert said(sentence.label) == said(answer if answer.pk > latest_then else corrected)
            assert third or said(blind[0].answer) == said(blind[1].answer)

    def check_training(self, step):
        """Nothing leaves dev or test, and no text of theirs is trained on."""
        splits = dict(Sentence.objects.values_list("pk", "split"))
        assert all(splits.get(pk) != "train" for pk in self.record.held_out)
        self.record.held_out |= {pk for pk, split in splits.items() if split != "train"}
        held_out = Sentence.objects.exclude(split="train").values_list("text", flat=True)
        folder = self.folder / f"labels-{step}"
        with suppress(InputError):  # there is nothing to learn from yet
            freeze(self.project, folder, Recipe(), [], start_from=None)
            learnt = {row.text for row in learnt_from(folder)} | set(unlabelled_in(folder))
            assert not learnt & set(held_out)
            self.tally["train", bool(learnt)] += 1


def walk(seed, people, folder, run_jobs, steps=STEPS, weights=WEIGHTS):
    world = Walk(seed, people, folder, run_jobs)
    for _ in range(3):
        world.import_script()
    backup_at = world.random.randrange(steps // 4, steps // 2)
    fixed = {backup_at: "back_up", backup_at + 40: "restore"}
    for step in range(steps):
        action = fixed.get(step) or world.random.choices(list(weights), weights.values())[0]
        print(step, action)  # shown if the test fails
        latest = max(Assignment.objects.values_list("pk", flat=True), default=0)
        getattr(world, action)()
        world.check_priorities(latest)
        world.check_answers()
        if step % 25 == 24:
            world.run_jobs()
            world.check_training(step)
            assert_counts_agree(world.project)
    return world.tally


@pytest.mark.django_db(transaction=True, reset_sequences=True)
@pytest.mark.parametrize("seed", [1, 2])
def test_the_promises_hold_in_any_order(
    seed, admin, ann, bo, cy, tmp_path, run_jobs, settings, monkeypatch
):
    # The ids that follow a restore come from the time, and they decide which lane is due.
    monkeypatch.setattr("annotator.administration.restore.time", SimpleNamespace(time=lambda: 2e9))
    settings.MEDIA_ROOT = tmp_path / "files"
    tally = walk(seed, [admin, ann, bo, cy], tmp_path, run_jobs)
    print(sorted(tally.items(), key=str), Counter(Label.objects.values_list("source", flat=True)))
    reached = [("submit", "stale"), ("correct", "stored"), ("correct", "too_late"), ("train", True)]
    reached += [("apply_correction", 201), ("apply_correction", 409), ("undo_correction", 201)]
    assert all(tally[outcome] for outcome in reached), tally


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_they_hold_while_an_admin_steers(
    admin, ann, bo, cy, tmp_path, run_jobs, settings, monkeypatch
):
    monkeypatch.setattr("annotator.administration.restore.time", SimpleNamespace(time=lambda: 2e9))
    settings.MEDIA_ROOT = tmp_path / "files"
    weights = steering.WEIGHTS | WEIGHTS
    tally = walk(3, [admin, ann, bo, cy], tmp_path, run_jobs, 120, weights)
    print(sorted(tally.items(), key=str), Counter(Label.objects.values_list("source", flat=True)))
    assert tally["answer_pilot", True] and tally["settle_pilot", True], tally
