import pytest

from tests.support import EXAMPLE, SHOOTS, add_sentences


class Thread:
    """Ann has flagged the sentence that she holds."""

    def __init__(self, project, admin, ann):
        self.admin, self.ann = admin, ann
        [self.sentence] = add_sentences(project, EXAMPLE)
        self.held = ann.next()
        self.id = ann.post(f"/api/assignments/{self.held['id']}/flag", {"comment": "Who?"}).json()[
            "id"
        ]

    def reply(self, text="Peter.", **more):
        return self.admin.post(f"{self.admin.base}/flags/{self.id}/replies", {"text": text, **more})

    def answer(self, **more):
        self.admin.post(f"{self.admin.base}/sentences/{self.sentence.pk}/reveal")
        assert self.reply(**more).status_code == 204

    def listed(self):
        [question] = self.ann.get(f"{self.ann.base}/questions").json()["questions"]
        return question

    def post(self, path, **body):
        return self.ann.post(f"{self.ann.base}/questions/{self.id}/{path}", body)


@pytest.fixture
def thread(project, admin, ann):
    return Thread(project, admin, ann)


def test_an_admin_who_could_annotate_must_reveal_before_replying(thread, admin):
    assert thread.reply().status_code == 409
    thread.post("replies", text="Or Ruth?")
    [flag] = admin.get(f"{admin.base}/flags").json()["flags"]
    assert (flag["comment"], flag["replies"]) == (None, [])
    assert admin.get(f"{admin.base}/sentences/{thread.sentence.pk}").json()["entries"] == []


def test_reading_before_answering_takes_a_choice_and_costs_the_slot(thread, ann):
    thread.answer()
    listed = thread.listed()
    assert (listed["unread"], listed["cost"], listed["replies"]) == (1, "slot", [])
    assert thread.post("read").json()["code"] == "sealed"
    assert thread.post("replies", text="Well?").json()["replies"][0]["text"] == "Well?"
    assert ann.next()["id"] == thread.held["id"]
    assert thread.post("read", give_up_slot=True).json()["replies"][0]["text"] == "Peter."
    assert ann.next() is None
    assert ann.submit(thread.held, SHOOTS).status_code == 409


def test_reading_after_answering_ends_only_the_right_to_correct(thread, ann):
    ann.submit(thread.held)
    thread.answer()
    assert thread.listed()["cost"] == "correction"
    assert ann.submit(thread.held, SHOOTS).status_code == 200
    assert thread.post("read").json()["unread"] == 0
    assert ann.submit(thread.held).json()["code"] == "not_blind"


def test_a_follow_up_opens_the_flag_again(thread, admin, ann, bo):
    ann.submit(thread.held), bo.answer()
    thread.answer(resolve=True)
    thread.reply(resolve=True)  # a retry
    listed = thread.listed()
    assert (listed["resolved"], listed["unread"], listed["cost"]) == (True, 1, None)
    assert bo.get(f"{bo.base}/questions").json()["questions"] == []
    thread.post("read")
    assert not thread.post("replies", text="Why?").json()["resolved"]
    [flag] = admin.get(f"{admin.base}/flags").json()["flags"]
    assert [(r["person"], r["text"]) for r in flag["replies"]] == [
        ("admin", "Peter."),
        ("ann", "Why?"),
    ]
    entries = admin.get(f"{admin.base}/sentences/{thread.sentence.pk}").json()["entries"]
    assert [e["note"] for e in entries if e["kind"] == "reply"] == ["Peter.", "Why?"]
