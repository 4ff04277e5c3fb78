import random

import pytest
from playwright.sync_api import expect

from annotator.administration.projects import create_project
from annotator.labelling.models import Annotation
from extraction.events import Argument, Event, Span, events_from_json, events_to_json
from extraction.schema import Schema
from extraction.selection.effort import editor_actions
from extraction.words import word_spans
from tests.browser.accessibility import assert_accessible
from tests.browser.desk import events, open_desk
from tests.support import EXAMPLE, SHOOTS, Person, add_sentences, event, suggest, with_words

FIRE = "Exchange of Fire"


@pytest.mark.parametrize("mouse", [False, True])
def test_the_papers_example_takes_six_actions(open_page, project, ann, mouse):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann, mouse=mouse)
    desk.mark("shoots", FIRE, "Peter", "Ruth", "pistol")
    desk.submit()
    assert desk.actions == 6
    assert with_words(Annotation.objects.get().events) == [SHOOTS]


def test_a_right_suggestion_is_told_apart_and_takes_one_action(open_page, project, ann):
    suggest(add_sentences(project, EXAMPLE)[0], {**SHOOTS, "confidence": 0.87})
    desk = open_desk(open_page, ann)
    expect(desk.page.locator(".ed-event")).to_contain_text("suggested 87%")
    desk.press("3")
    desk.pick("picks")
    expect(desk.page.locator(".ed-mark.suggested")).to_have_count(3)
    expect(desk.page.locator(".ed-mark:not(.suggested)")).to_have_text(["Weapon"])
    desk.press("?")
    assert_accessible(desk.page)

    desk.press("Control+z", "Escape")
    desk.actions = 0
    assert set(desk.submit()) == events(SHOOTS)
    assert desk.actions == 1
    assert Annotation.objects.get().as_suggested


@pytest.mark.parametrize("mouse", [False, True])
def test_a_near_miss_counts_only_once_taken_which_is_one_action(open_page, project, ann, mouse):
    near = [{**event(EXAMPLE, "Travel", "picks"), "confidence": 0.3}, {**SHOOTS, "confidence": 0.2}]
    suggest(add_sentences(project, EXAMPLE)[0], near_misses=near)
    desk = open_desk(open_page, ann, mouse=mouse)
    offers = desk.page.locator(".ed-near button")
    expect(offers).to_contain_text(["Travel on “picks” 30%", f"{FIRE} on “shoots” 20%"])
    expect(desk.page.locator(".ed-mark")).to_have_count(0)
    assert_accessible(desk.page)
    desk.press("[")
    expect(offers).to_have_count(1)
    desk.press("Control+z")
    expect(offers).to_have_count(2)

    desk.actions = 0
    desk.click('.ed-near button:has-text("shoots")') if mouse else desk.press("]")
    expect(desk.page.locator(".ed-mark.suggested")).to_have_count(4)
    wanted = desk.submit()
    assert set(wanted) == events(SHOOTS)
    assert desk.actions == 2 == editor_actions(wanted, (), project.schema, events_from_json(near))


def test_one_key_takes_a_hint_and_its_roles_are_then_asked_for(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    expect(desk.page.locator(".ed-near button")).to_contain_text([f"{FIRE} on “shoots”"])
    expect(desk.page.locator(".ed-mark")).to_have_count(0)
    assert_accessible(desk.page)
    desk.press("[")
    expect(desk.page.locator(".ed-prompt")).to_contain_text("Attacker")
    assert set(desk.submit()) == events(event(EXAMPLE, FIRE, "shoots"))


@pytest.mark.parametrize("mouse", [False, True])
def test_any_suggestion_can_be_turned_into_any_answer(open_page, project, ann, mouse):
    """Spans of several words, overlaps, shared mentions and several fillers, on 30 words."""
    draw = random.Random(7)
    names = ("Mia", "Rex", "car", "pier", "rope", "gun", "runs", "hits", "sees", "old", "dawn")

    def some_events(words):
        for first in draw.sample(range(0, 12, 3), draw.randint(1, 2)):
            type = draw.choice([FIRE, "Travel", "Fight"])
            roles = draw.choices(project.schema.event_types[type][:3], k=draw.randint(0, 3))
            starts = draw.sample(range(len(words) - 1), len(roles))
            spans = [Span(words[i].start, words[i + draw.randint(0, 1)].end) for i in starts]
            trigger = Span(words[first].start, words[first + first % 2].end)
            yield Event(type, trigger, tuple(map(Argument, roles, spans)))

    cases = {}
    for _ in range(4):
        text = " ".join(draw.choices(names, k=30))
        cases[text] = [list(some_events(word_spans(text))) for _ in ("wanted", "shown")]
        suggest(add_sentences(project, text)[0], *events_to_json(cases[text][1], text))
    desk = open_desk(open_page, ann, mouse=mouse)
    while cases:
        wanted, shown = cases.pop(desk.text)
        assert set(desk.label(wanted, shown)) == set(wanted)


def test_undo_redo_removal_and_two_events_on_one_trigger(open_page, project, ann):
    text = "Mia and Rex stab Bo."
    add_sentences(project, text)
    desk = open_desk(open_page, ann)
    rows = desk.page.locator(".ed-event")
    desk.pick("stab")
    desk.press("Enter")  # a trigger with no type is no answer
    desk.choose("Fight")
    desk.pick("Mia")
    desk.press("+")
    desk.pick("Rex")
    desk.pick("and")
    desk.press("Backspace")
    desk.pick("Bo")
    desk.press(*["Control+z"] * 7)
    expect(rows).to_have_count(0)
    desk.press(*["Control+y"] * 7, "Escape")
    desk.pick("stab")
    desk.press("+")
    desk.choose("Death")
    desk.press("Space")
    desk.pick("Bo")
    fight = event(text, "Fight", "stab", Attacker="Mia", Victim="Bo")
    fight["arguments"].append({"role": "Attacker", "start": 8, "end": 11})
    assert set(desk.submit()) == events(fight, event(text, "Death", "stab", Victim="Bo"))


def test_a_new_type_keeps_the_arguments_that_fit(open_page, project, ann):
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    desk = open_desk(open_page, ann)
    desk.mark("shoots", "Capture")
    wanted = event(EXAMPLE, "Capture", "shoots", Agent="Peter", Victim="Ruth")
    assert set(desk.submit()) == events(wanted)


def test_offsets_count_code_points_and_keep_letters_whole(open_page, project, ann):
    cases = {
        "🔥 Mia shoots Rex.": ("shoots", (), Span(6, 12)),
        "André runs.": ("André", (), Span(0, 5)),
        "Rene\u0301e stabs Zoe\u0308.": ("Zoe\u0308", (), Span(13, 17)),
        "Rene\u0301e waves.": ("Rene\u0301e", ["Shift+ArrowLeft"] * 2, Span(0, 3)),
        "👩‍🚀🔥 burns.": ("👩‍🚀", ["Shift+ArrowLeft", "Shift+ArrowRight"], Span(0, 4)),
        "Mia grabs the fire\r\naxe.": ("fire\r\naxe", (), Span(14, 23)),
    }
    add_sentences(project, *cases)
    desk = open_desk(open_page, ann, mouse=True)
    while cases:
        words, keys, span = cases.pop(desk.text)
        desk.pick(words)
        desk.press(*keys)
        desk.choose("Fight")
        assert desk.submit() == (Event("Fight", span),)


def test_alt_and_drag_picks_letters(open_page, project, ann):
    add_sentences(project, "oooommmm")
    desk = open_desk(open_page, ann)
    page, box = desk.page, desk.page.locator(".ed-word").bounding_box()
    page.keyboard.down("Alt")
    page.mouse.move(box["x"] + box["width"] - 3, box["y"] + 15)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.47, box["y"] + 15)
    page.mouse.up()
    page.keyboard.up("Alt")
    desk.choose("Outburst")
    assert desk.submit() == (Event("Outburst", Span(4, 8)),)


def test_marking_moves_no_word_of_right_to_left_text(open_page, project, ann):
    text = "ضرب علي Rex أمس"
    add_sentences(project, text)
    desk = open_desk(open_page, ann, mouse=True)

    def lefts(selector):
        script = "all => all.map(each => Math.round(each.getBoundingClientRect().left))"
        return desk.page.eval_on_selector_all(selector, script)

    before = lefts(".ed-word")
    assert before == sorted(before, reverse=True)
    desk.mark("ضرب", "Fight", "علي", "Rex")
    assert lefts(".ed-word") == before
    assert lefts(".ed-mark i") == pytest.approx(before[:3], abs=1)
    desk.submit()
    desk.page.get_by_role("link", name="My answers").click()
    expect(desk.page.locator("mark")).to_have_count(3)
    assert lefts("mark") == sorted(lefts("mark"), reverse=True)


@pytest.mark.usefixtures("chromium_only")
def test_chinese_with_65_types_and_an_input_method(open_page, db):
    types = {f"事件-{number}": ["主体", "客体"] for number in range(64)} | {
        "冲突-打击": ["主体", "客体"]
    }
    schema = {"concepts": ["人"], "roles": {"主体": "人", "客体": "人"}, "event_types": types}
    project = create_project("zh", by=None, schema=Schema.from_json(schema), language="zh")
    text = "李雷打了韩梅。"
    add_sentences(project, text)
    desk = open_desk(open_page, Person(project, "ann"), slug="zh")
    page = desk.page
    keyboard = page.context.new_cdp_session(page)
    for key in ("a", "Enter"):
        keyboard.send(
            "Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "windowsVirtualKeyCode": 229}
        )
    expect(page.locator(".ed-prompt")).to_contain_text("Pick a trigger")

    desk.pick("打")
    keys = page.locator(".ed-types kbd").all_text_contents()
    assert len(keys) == 65
    assert not any(a.startswith(b) for i, a in enumerate(keys) for b in keys[:i] + keys[i + 1 :])
    desk.press("/")
    page.keyboard.insert_text("打击")
    desk.press("Enter")
    desk.pick("李雷")
    desk.pick("韩梅")
    desk.mark("了", "事件-63")
    wanted = event(text, "冲突-打击", "打", 主体="李雷", 客体="韩梅"), event(text, "事件-63", "了")
    desk.submit()
    assert set(events_from_json(Annotation.objects.get().events)) == events(*wanted)


def test_an_admins_keys_win_and_no_word_shares_them(open_page, project, ann):
    project.looks = {"types": {FIRE: {"key": "f"}}, "roles": {"Weapon": {"key": "p"}}}
    project.save()
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    desk.press("s", "f", "p")
    desk.pick("pistol")
    desk.press("1")
    desk.pick("Peter")
    desk.pick("Ruth")
    assert set(desk.submit()) == events(SHOOTS)
