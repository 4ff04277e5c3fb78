"""Whatever four people do, in whatever order, the protocol's rules hold."""

from collections import defaultdict

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotator.corpus.models import Sentence
from annotator.labelling.blindness import reveal
from annotator.labelling.models import Annotation, Assignment, Label
from annotator.labelling.rounds import send_back
from annotator.labelling.slots import holders
from tests.support import EXAMPLE, SHOOTS, add_sentences, suggest, with_words

PEOPLE = st.integers(0, 3)
ANSWERS = st.sampled_from([[], [SHOOTS]])
QUEUES = st.sampled_from(["annotate", "annotate", "adjudicate"])


class Protocol(RuleBasedStateMachine):
    def __init__(self, project, people):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.project, self.people = project, people
        self.sentences = add_sentences(project, EXAMPLE, EXAMPLE)
        suggest(self.sentences[0], SHOOTS)
        self.handed_out = []
        self.acknowledged = {}  # assignment -> the events of its last accepted submit
        self.saw_answers, self.saw_suggestion = set(), set()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @rule(who=PEOPLE, queue=QUEUES)
    def only_take(self, who, queue):
        self.take(who, queue)

    def take(self, who, queue):
        if (assignment := self.people[who].next(queue)) is None:
            return None
        seat = who, assignment["sentence"]["id"]
        if queue == "annotate":
            assert seat not in self.saw_answers
            assert assignment["answers"] is None
            assert assignment["suggestion"] or seat not in self.saw_suggestion
            if assignment["suggestion"]:
                self.saw_suggestion.add(seat)
        else:
            self.saw_answers.add(seat)
        self.handed_out.append((self.people[who], assignment))
        return assignment

    @rule(who=PEOPLE, queue=QUEUES, events=ANSWERS)
    def take_and_answer(self, who, queue, events):
        if self.take(who, queue):
            assert self.submit_any(-1, events) == 200

    @precondition(lambda self: self.handed_out)
    @rule(which=st.integers(0, 50), events=ANSWERS)
    def submit_again_or_late(self, which, events):
        assert self.submit_any(which % len(self.handed_out), events) in (200, 409)

    def submit_any(self, index, events):
        person, assignment = self.handed_out[index]
        status = person.submit(assignment, *events).status_code
        if status == 200:
            self.acknowledged[assignment["id"]] = events
        return status

    @precondition(lambda self: self.handed_out)
    @rule(which=st.integers(0, 50), how=st.sampled_from(["skip", "release"]))
    def give_up(self, which, how):
        person, assignment = self.handed_out[which % len(self.handed_out)]
        assert person.post(f"/api/assignments/{assignment['id']}/{how}").status_code in (204, 409)

    @rule()
    def leases_end(self):
        Assignment.objects.update(expires_at=timezone.now())

    @precondition(lambda self: len(self.handed_out) > 3)
    @rule(who=PEOPLE, which=st.integers(0, 1), back=st.booleans())
    def intervene(self, who, which, back):
        pk = self.sentences[which].pk
        if back:
            send_back(self.project, [pk], by=None)
        else:
            reveal(self.people[who].member, [pk])
            self.saw_answers.add((who, pk))

    @invariant()
    def rules_hold(self):
        submitted = Assignment.objects.filter(state="submitted").select_related("answer")
        assert {a.pk: with_words(a.answer.events) for a in submitted} == self.acknowledged
        rounds = defaultdict(lambda: defaultdict(list))
        for assignment in submitted:
            rounds[assignment.sentence_id, assignment.round][assignment.queue].append(assignment)
        for sentence in Sentence.objects.all():
            assert sentence.taken == len(holders(sentence))
            answers = rounds[sentence.pk, sentence.round]
            blind, third = answers["annotate"], answers["adjudicate"]
            assert len({a.user_id for a in blind + third}) == len(blind + third)
            assert sum(a.assisted for a in blind) <= 1
            if len(blind) < 2:
                assert (sentence.stage, third) == ("annotate", [])
                continue
            one, other = blind
            if one.answer.events != other.answer.events and not third:
                assert sentence.stage == "adjudicate"
            else:
                assert sentence.stage == "accepted"
                assert Label.objects.get(pk=sentence.pk).events == [*third, one][0].answer.events
        counted = {assignment.answer_id for assignment in submitted}
        assert not Annotation.objects.filter(late=True, pk__in=counted).exists()


@pytest.mark.django_db
def test_the_rules_hold_in_any_order(project, admin, ann, bo, cy):
    run_state_machine_as_test(
        lambda: Protocol(project, [admin, ann, bo, cy]),
        settings=settings(max_examples=20, stateful_step_count=30),
    )
