import pytest

from annotator.corpus.models import Film, Paragraph, Scene, Sentence
from annotator.importing.screening.figures import measure
from annotator.labelling.models import Annotation, Assignment
from tests.support import accept


@pytest.fixture
def correct(admin, script_url):
    def correct(opening, status=204, **change):
        paragraph = Paragraph.objects.get(text__startswith=opening)
        response = admin.patch(f"{script_url}/paragraphs/{paragraph.pk}", change)
        assert response.status_code == status, response.content
        positions = list(Paragraph.objects.order_by("position").values_list("position", flat=True))
        assert positions == list(range(len(positions)))
        for sentence in Sentence.objects.exclude(paragraph=None):
            assert sentence.paragraph.text.startswith(sentence.text, sentence.start)
            assert sentence.scene_id == sentence.paragraph.scene_id
        return response

    return correct


def waiting():
    sentences = Sentence.objects.filter(stage="annotate", visibility=0)
    sentences = sentences.order_by("paragraph__position", "start")
    return [sentence.text for sentence in sentences]


def test_the_page_shows_kinds_and_cuts(admin, script_url, django_assert_num_queries):
    assert [scene["place"] for scene in admin.get(script_url).json()["outline"]] == ["BARN", "YARD"]
    with django_assert_num_queries(5):
        rows = admin.get(f"{script_url}/paragraphs").json()
    assert [row["kind"] for row in rows[:4]] == ["heading", "action", "cue", "dialogue"]
    assert [(cut["start"], cut["end"]) for cut in rows[1]["sentences"]] == [(0, 23), (24, 44)]


def test_a_kind_adds_or_takes_away_sentences(correct):
    correct("Get down", kind="action")
    correct("Mia grabs", kind="dialogue")
    assert waiting() == [
        "Get down!",
        "It is Dr. Ames.",
        "The wind is cold.",
        "Mia runs to the gate.",
    ]


def test_headings_open_and_close_scenes(correct):
    correct("The wind", kind="heading")
    assert Sentence.objects.get(text__startswith="Mia runs").scene.number == 3
    correct("EXT. YARD", kind="other")
    correct("INT. BARN", kind="other")
    assert list(Scene.objects.order_by("number").values_list("number", "heading")) == [
        (0, ""),
        (1, "The wind is cold."),
    ]


def test_a_cut_moves_and_other_sentences_keep_their_labels(correct):
    shot = Sentence.objects.get(text="Rex shoots the lock.")
    accept(shot)
    correct("Mia grabs", starts=[0, 10, 24])
    assert waiting()[:2] == ["Mia grabs", "the fire axe."]
    assert Sentence.objects.get(pk=shot.pk).stage == "accepted"


@pytest.mark.parametrize("change", [{"starts": [0]}, {"kind": "heading"}, {"split_at": 28}])
def test_a_labelled_sentence_stays(correct, change):
    accept(Sentence.objects.get(text="Rex shoots the lock."))
    before = [list(model.objects.order_by("pk").values()) for model in (Sentence, Paragraph, Scene)]
    assert "has labels" in correct("Mia grabs", 409, **change).json()["detail"]
    assert before == [list(m.objects.order_by("pk").values()) for m in (Sentence, Paragraph, Scene)]


def test_a_filter_verdict_outlives_its_cut(correct, ann):
    Sentence.objects.filter(text="Rex shoots the lock.").update(stage="filter")
    ann.answer(queue="filter", verdict="unusable")
    correct("Mia grabs", starts=[0])
    correct("Mia grabs", starts=[0, 24])
    assert waiting()[:2] == ["Mia grabs the fire axe.", "Rex shoots the lock."]
    assert Annotation.objects.get().assignment.sentence.text == "Rex shoots the lock."


def test_a_removed_sentence_is_gone_everywhere_though_it_was_opened(
    project, correct, admin, ann, script_url
):
    Sentence.objects.filter(text="The wind is cold.").update(stage="filter")
    ann.next("filter")
    correct("The wind", kind="dialogue")
    for archived in (True, False):
        admin.patch(script_url, {"archived": archived})
    film = admin.get(f"{admin.base}/films/{Film.objects.get().pk}").json()
    counts = [
        film["sentences"],
        admin.get(script_url).json()["sentences"],
        admin.get(f"{admin.base}/films").json()["films"][0]["sentences"],
        Sentence.objects.live(project).count(),
        measure(project)["sentences"],
    ]
    assert counts == [3] * 5
    assert "wind" not in admin.get(f"{admin.base}/sentences", {"q": "wind"}).text
    assert Assignment.objects.get().sentence.text == "The wind is cold."


def test_a_lease_on_a_corrected_sentence_ends(correct, ann):
    assignment = ann.next()
    sentence = Sentence.objects.get(text=assignment["sentence"]["text"])
    correct(sentence.paragraph.text, kind="other")
    assert ann.submit(assignment).status_code == 409


def test_a_cut_made_on_an_older_paragraph_is_refused(correct, admin, script_url):
    revision = admin.get(f"{script_url}/paragraphs").json()[1]["revision"]
    correct("Mia grabs", starts=[0, 10, 24], revision=revision)
    correct("Mia grabs", 409, starts=[0], revision=revision)
    assert waiting()[:2] == ["Mia grabs", "the fire axe."]


def test_split_and_join(correct):
    before = list(Sentence.objects.order_by("pk").values_list("pk", "text", "start"))
    correct("Mia grabs", split_at=24)
    assert Paragraph.objects.get(position=2).text == "Rex shoots the lock."
    correct("Rex shoots", join="above")
    assert before == list(Sentence.objects.order_by("pk").values_list("pk", "text", "start"))


@pytest.mark.parametrize(
    ("opening", "change"),
    [
        ("Mia grabs", {"starts": [99]}),
        ("Mia grabs", {"starts": [-1]}),
        ("Mia grabs", {"split_at": 0}),
        ("Mia grabs", {"join": "above"}),
        ("Mia grabs", {"kind": "song"}),
        ("Mia grabs", {"kind": "cue", "split_at": 4}),
        ("Get down", {"starts": [0]}),
        ("INT. BARN", {"split_at": 5}),
    ],
)
def test_bad_corrections_change_nothing(correct, opening, change):
    correct(opening, 400, **change)
    assert len(waiting()) == 4
