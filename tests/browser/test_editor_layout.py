"""The words, the prompt and the choices are in sight together, on laptops and tablets."""

import itertools

import pytest
from playwright.sync_api import expect

from annotator.administration.projects import create_project
from annotator.corpus.models import Paragraph, Scene, Sentence, Stage
from extraction.events import Event, Span
from extraction.schema import Schema
from tests.browser.desk import events, open_desk
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences, event, span, suggest

TOUCH = {"has_touch": True, "is_mobile": True}
SCREENS = {
    "small laptop": {"viewport": {"width": 1366, "height": 657}},
    "laptop": {"viewport": {"width": 1280, "height": 800}},
    "upright tablet": {"viewport": {"width": 768, "height": 1024}, **TOUCH},
    "tablet on its side": {"viewport": {"width": 1024, "height": 768}, **TOUCH},
}
on_every_screen = pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)

TWO_LINES = (
    "Mia vaults the rail of the burning ferry and, before anyone can stop her, "
    "shoots Rex with the flare gun on the upper deck."
)
SUBJECT = (
    "A 63-year-old woman with chronic kidney disease and a long history of poorly controlled gout"
)
TREATMENT = (
    "oral allopurinol 300 mg once daily for six weeks, together with intravenous furosemide "
    "40 mg every morning for worsening heart failure"
)
EFFECT = "a spreading blistering rash, high fever and acute liver injury"
LONG = (
    f"{SUBJECT}, who had been admitted twice in the previous winter, was given {TREATMENT}, and "
    f"nine days after the last increase of the dose she developed {EFFECT}, which faded slowly "
    "once both medicines had been withdrawn and did not return during eighteen months of "
    "follow-up at the regional clinic, although her joint pain remained difficult "
    "to manage with diet and rest alone."
)
FILLERS = {
    "Combination.Drug": "furosemide",
    "Effect": EFFECT,
    "Subject": SUBJECT,
    "Subject.Age": "63-year-old",
    "Subject.Disorder": "chronic kidney disease",
    "Subject.Gender": "woman",
    "Subject.Population": None,
    "Subject.Race": None,
    "Treatment": TREATMENT,
    "Treatment.Disorder": "heart failure",
    "Treatment.Dosage": "300 mg",
    "Treatment.Drug": "allopurinol",
    "Treatment.Duration": "six weeks",
    "Treatment.Freq": "once daily",
    "Treatment.Route": "oral",
    "Treatment.Time_elapsed": "nine days",
}
TYPES = ["Adverse_event", "Potential_therapeutic_event"]
REACTION = event(LONG, TYPES[0], "developed", **{r: w for r, w in FILLERS.items() if w})

# An element is out of sight if the window or a box that scrolls cuts it, or something covers it.
_OUT_OF_SIGHT = """all => all.filter(element => [...element.getClientRects()].some(box => {
    const clips = [{left: 0, top: 0, right: innerWidth, bottom: innerHeight}];
    for (let up = element.parentElement; up; up = up.parentElement)
        if (getComputedStyle(up).overflowX !== "visible") clips.push(...up.getClientRects());
    const bar = document.querySelector(".ed-bar");
    if (!bar.contains(element)) clips.push({...clips[0], bottom: bar.getBoundingClientRect().top});
    return clips.some(clip => box.left < clip.left - 1 || box.right > clip.right + 1
        || box.top < clip.top - 1 || box.bottom > clip.bottom + 1);
})).map(element => element.textContent)"""

_BROKEN_WORDS = r"""all => all.flatMap(element => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode())
        for (const word of texts.currentNode.data.matchAll(/[A-Za-z]+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    return broken;
})"""

_BOXES = """all => all.flatMap(element => [...element.getClientRects()]
    .map(box => ({...box.toJSON(), text: element.textContent})))"""


def assert_in_sight(page, *choices):
    for selector in (".ed-word", ".ed-prompt > *", ".ed-submit", *choices):
        expect(page.locator(selector).first).to_be_attached()
        assert page.eval_on_selector_all(selector, _OUT_OF_SIGHT) == [], selector
    assert page.eval_on_selector_all(".ed-role, .ed-name, .ed-types button", _BROKEN_WORDS) == []


@pytest.fixture
def drugs(db):
    schema = {
        "concepts": ["thing"],
        "roles": dict.fromkeys(FILLERS, "thing"),
        "event_types": {type: list(FILLERS) for type in TYPES},
    }
    return create_project("drugs", by=None, schema=Schema.from_json(schema))


def add_in_a_scene(project, text):
    """A sentence with a heading and lines on both sides, which take room too."""
    (sentence,) = add_sentences(project, text)
    around = "The wind rises over the harbour, and the last lights go out one by one. " * 3
    scene = Scene.objects.create(script=sentence.script, number=1, heading="EXT. FERRY - NIGHT")
    paragraph = Paragraph.objects.create(
        script=sentence.script, scene=scene, position=0, kind="action", text=around + text + around
    )
    Sentence.objects.update(scene=scene, paragraph=paragraph, start=len(around))
    return sentence


def mark_with_all_in_sight(desk, trigger, type, fillers):
    desk.pick(trigger)
    assert_in_sight(desk.page, ".ed-types button")
    desk.choose(type)
    assert_in_sight(desk.page, ".ed-event[aria-current] .ed-role")
    for words in fillers:
        assert_in_sight(desk.page, ".ed-cell.asked", ".ed-mark > span")
        desk.pick(words) if words else desk.press("Space")
    assert_in_sight(desk.page, ".ed-mark > span")


@on_every_screen
def test_a_sentence_of_two_lines(open_page, project, ann, screen):
    add_in_a_scene(project, TWO_LINES)
    desk = open_desk(open_page, ann, **screen)
    mark_with_all_in_sight(desk, "shoots", "Fight", ["Mia", "Rex", "flare gun", "upper deck", None])


@on_every_screen
def test_a_sentence_of_600_characters_with_16_roles(open_page, drugs, screen):
    assert len(LONG) >= 600
    add_in_a_scene(drugs, LONG)
    desk = open_desk(open_page, Person(drugs, "ann"), slug="drugs", **screen)
    mark_with_all_in_sight(desk, "developed", TYPES[0], FILLERS.values())
    assert set(desk.submit()) == events(REACTION)


@on_every_screen
def test_a_long_sentence_in_adjudicate(open_page, drugs, screen):
    add_sentences(drugs, LONG)
    Person(drugs, "ann").answer(REACTION)
    Person(drugs, "bo").answer({**REACTION, "arguments": REACTION["arguments"][:8]})
    desk = open_desk(open_page, Person(drugs, "cy"), "adjudicate", slug="drugs", **screen)
    for _ in REACTION["arguments"][8:]:
        assert_in_sight(desk.page, ".work-differences [aria-current] button", ".ed-mark > span")
        desk.press("1")
    desk.press("2")
    assert_in_sight(desk.page, ".ed-cell.asked")
    desk.press("Escape")
    desk.pick("faded")
    assert_in_sight(desk.page, ".ed-types button")


@on_every_screen
@pytest.mark.parametrize("queue", ["audit", "practice"])
def test_a_long_sentence_in_audit_and_practice(open_page, drugs, screen, queue):
    (sentence,) = add_sentences(drugs, LONG)
    accept(sentence, REACTION)
    admin = Person(drugs, "admin", "admin")
    if queue == "audit":
        Sentence.objects.update(stage=Stage.AUDIT)
    else:
        admin.post(f"{admin.base}/practice/sentences", {"sentences": [sentence.id]})
    desk = open_desk(open_page, Person(drugs, "cy"), queue, slug="drugs", **screen)
    assert_in_sight(desk.page)
    mark_with_all_in_sight(desk, "faded", TYPES[1], [None, "joint pain"])


def test_a_text_too_long_to_fit_scrolls_by_itself_and_keeps_its_place(open_page, project, ann):
    add_sentences(project, f"{LONG} " * 5 + "Mia shoots Rex.")
    desk = open_desk(open_page, ann, mouse=True, **SCREENS["small laptop"])
    desk.mark("shoots", "Fight", "Mia")
    for selector in (".ed-mark > span", ".ed-prompt > *", ".ed-role"):
        assert desk.page.eval_on_selector_all(selector, _OUT_OF_SIGHT) == [], selector


def test_nested_roles_have_their_own_names_lines_and_colours(open_page, drugs):
    suggest(add_sentences(drugs, LONG)[0], REACTION)
    page = open_desk(open_page, Person(drugs, "ann"), slug="drugs", **SCREENS["small laptop"]).page
    labels = page.eval_on_selector_all(".ed-mark > span", _BOXES)
    names = {box["text"] for box in labels}
    assert len(names) == 1 + len(REACTION["arguments"])
    assert names >= {"Age", "Subject.Disorder", "Treatment.Disorder"}
    words = page.eval_on_selector_all(".ed-word", _BOXES)
    for a, b in [*itertools.combinations(labels, 2), *itertools.product(labels, words)]:
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) <= 1, (a["text"], b["text"])

    def colour(role):
        label = page.locator(".ed-mark").get_by_text(role, exact=True).first
        return label.evaluate("label => getComputedStyle(label).color")

    nested = ["Treatment", "Treatment.Drug", "Dosage", "Combination.Drug"]
    assert len({colour(role) for role in nested}) == len(nested)


def centre(page, text, words):
    box = page.locator(f'.ed-word[data-start="{span(text, words)["start"]}"]').bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@pytest.mark.usefixtures("chromium_only")
def test_a_finger_marks_several_lines(open_page, drugs):
    add_sentences(drugs, LONG)
    desk = open_desk(open_page, Person(drugs, "ann"), slug="drugs", **SCREENS["upright tablet"])
    first, last = centre(desk.page, LONG, "woman"), centre(desk.page, LONG, "developed")
    screen = desk.page.context.new_cdp_session(desk.page)
    down = [{**first, "y": first["y"] + step} for step in (10, 30, 60)]
    for type, points in [
        ("touchStart", [first]),
        *(("touchMove", [point]) for point in [*down, last]),
        ("touchEnd", []),
    ]:
        screen.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": points})
    desk.choose(TYPES[0])
    whole = Span(span(LONG, "woman")["start"], span(LONG, "developed")["end"])
    assert desk.submit() == (Event(TYPES[0], whole),)


@pytest.mark.usefixtures("chromium_only")
def test_taps_alone_mark_an_event(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann, **SCREENS["upright tablet"])
    desk.page.touchscreen.tap(**centre(desk.page, EXAMPLE, "shoots"))
    desk.page.locator(f'[data-type="{SHOOTS["type"]}"]').tap()
    for word in ("Peter", "Ruth", "pistol"):
        desk.page.touchscreen.tap(**centre(desk.page, EXAMPLE, word))
    assert set(desk.submit()) == events(SHOOTS)


@pytest.mark.parametrize("finger", [False, True])
@pytest.mark.usefixtures("chromium_only")
def test_a_double_click_on_a_word_fills_one_role(open_page, project, ann, finger):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann, has_touch=finger)
    desk.mark("shoots", "Fight")
    point = centre(desk.page, EXAMPLE, "Peter")
    if finger:
        screen = desk.page.context.new_cdp_session(desk.page)
        for moment, type in enumerate(["touchStart", "touchEnd"] * 2):
            touch = {"type": type, "touchPoints": [point] if type == "touchStart" else []}
            screen.send("Input.dispatchTouchEvent", {**touch, "timestamp": 2e9 + moment / 20})
    else:
        desk.page.mouse.dblclick(**point)
    assert set(desk.submit()) == events(event(EXAMPLE, "Fight", "shoots", Attacker="Peter"))


@pytest.mark.usefixtures("chromium_only")
def test_a_double_click_on_a_type_does_not_press_what_comes_next(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    desk.pick("shoots")
    desk.page.locator('[data-type="Exchange of Fire"]').dblclick()
    expect(desk.page.locator(".ed-prompt > p")).to_contain_text("Pick the Attacker")
