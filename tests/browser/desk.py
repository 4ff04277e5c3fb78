"""Work the editor as a person does, by the keys and words on screen, and count the actions."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from annotator.labelling.models import Annotation, Assignment
from extraction.events import Span, events_from_json
from extraction.words import word_spans

_DRAFT = """() => Object.keys(localStorage).filter(key => key.includes("/edit/"))
    .map(key => JSON.parse(localStorage[key])).sort((a, b) => b.order - a.order)[0]
    .marks.state.events"""


class Desk:
    """An action is a key press (with or without Shift), a click or a drag."""

    def __init__(self, page, *, mouse=False):
        self.page, self.mouse, self.actions = page, mouse, 0

    @property
    def text(self):
        return self.page.text_content(".ed-text")

    def shows(self, text):
        expect(self.page.locator(".ed-text")).to_have_text(text, timeout=15_000)

    def press(self, *keys):
        for key in keys:
            self.actions += 1
            self.page.keyboard.press(key)

    def click(self, selector):
        self.actions += 1
        self.page.mouse.click(*self._centre(selector))

    def pick(self, words):
        """Pick a span, or the first place where these words stand."""
        text = self.text
        if isinstance(words, str):
            words = Span(text.index(words), text.index(words) + len(words))
        touched = [w for w in word_spans(text) if w.start < words.end and words.start < w.end]
        if self.mouse:
            self._drag(touched[0], touched[-1])
        else:
            touched = [word for word in touched if self._hint(word)]
            self.press(*self._hint(touched[0]))
            if len(touched) > 1:
                self.press(*(f"Shift+{key}" for key in self._hint(touched[-1])))
        starts, ends = words.start - touched[0].start, words.end - touched[-1].end
        self.press(*["Shift+ArrowDown" if starts > 0 else "Shift+ArrowUp"] * abs(starts))
        self.press(*["Shift+ArrowRight" if ends > 0 else "Shift+ArrowLeft"] * abs(ends))

    def choose(self, type):
        button = f'[data-type="{type}"]'
        if self.mouse:
            self.click(button)
        else:
            self.press(*self.page.text_content(f"{button} kbd"))

    def mark(self, trigger, type, *fillers):
        """Make an event, with a filler for each role in the order asked for."""
        self.pick(trigger)
        self.choose(type)
        for filler in fillers:
            self.pick(filler)

    def submit(self, key="Enter"):
        """Gives the events that reached the server."""

        def is_final(reply):  # an answer that its own draft overtook is refused, and sent again
            return reply.url.endswith("/submit") and reply.status != 409

        with self.page.expect_response(is_final) as caught:
            self._do(key, ".ed-submit" if key == "Enter" else '.ed-bar button:has-text("No event")')
        assert caught.value.status == 200, caught.value.text()
        if sent := caught.value.request.post_data_json:  # Firefox does not tell what it sent
            return events_from_json(sent["events"])
        return events_from_json(Annotation.objects.get(pk=caught.value.json()["id"]).events)

    def label(self, wanted, shown=()):
        """Turn the events on show into the wanted ones, and submit."""
        if not wanted:
            return self.submit("0")
        shown = list(shown)
        for event in [e for e in shown if e.trigger not in {w.trigger for w in wanted}]:
            self._remove(shown.index(event))
            shown.remove(event)
        for event in wanted:
            old = next((e for e in shown if e.trigger == event.trigger), None)
            if old is None:
                self._begin(event)
                self._fill(event, ())
            elif old.type != event.type:
                self._retype(shown.index(old), event)
                self._fill(event, self._draft()[shown.index(old)].arguments)
            elif old != event:
                self._fill(event, old.arguments, row=shown.index(old))
        return self.submit()

    def _begin(self, event):
        self._leave_roles()
        self.pick(event.trigger)
        self.choose(event.type)

    def _retype(self, row, event):
        if self.mouse:
            self.click(f"{self._row(row)} .ed-name")
        else:
            self._leave_roles()
            self.pick(next(w for w in word_spans(self.text) if w.end > event.trigger.start))
        self.choose(event.type)

    def _remove(self, row):
        self._go_to(row)
        self._do("Backspace", f"{self._row(row)} > button")

    def _fill(self, event, held, row=None):
        if row is not None:
            self._go_to(row)
        for role in self.page.eval_on_selector_all(
            f"{self._row(row)} [data-role]", "cells => cells.map(cell => cell.dataset.role)"
        ):
            cell = f'{self._row(row)} [data-role="{role}"]'
            own = [a for a in held if a.role == role]
            missing = [a for a in event.arguments if a.role == role and a not in own]
            for index in reversed([i for i, a in enumerate(own) if a not in event.arguments]):
                filler = f"{cell} > :nth-child({index + 2})"
                if self.mouse and not missing:
                    self.click(f"{filler} button + button")
                    continue
                self._ask_for(cell, f"{filler} button:first-child")
                self.pick(missing.pop().span) if missing else self.press("Backspace")
            for argument in missing:
                self._ask_for(cell, f"{cell} .ed-add")
                self.pick(argument.span)

    def _ask_for(self, cell, slot):
        for _ in range(20):
            if self.page.get_attribute(slot, "aria-pressed") == "true":
                return
            self.click(slot) if self.mouse else self.press(self.page.text_content(f"{cell} kbd"))
        raise AssertionError(f"{slot} cannot be reached.")

    def _go_to(self, row):
        while not self.mouse and not self.page.get_attribute(self._row(row), "aria-current"):
            self.press("ArrowDown")

    def _leave_roles(self):
        if self.page.locator(".ed-cell.asked").count():
            self._do("Escape", '.ed-prompt button:has-text("Next event")')

    def _do(self, key, button):
        self.click(button) if self.mouse else self.press(key)

    def _row(self, row):
        return ".ed-event[aria-current]" if row is None else f".ed-event:nth-child({row + 1})"

    def _draft(self):
        return events_from_json(self.page.evaluate(_DRAFT))

    def _hint(self, word):
        return self.page.get_attribute(f'.ed-word[data-start="{word.start}"]', "data-hint")

    def _drag(self, first, last):
        self.actions += 1
        self.page.mouse.move(*self._centre(f'.ed-word[data-start="{first.start}"]'))
        self.page.mouse.down()
        if last != first:
            self.page.mouse.move(*self._centre(f'.ed-word[data-start="{last.start}"]'))
        self.page.mouse.up()

    def _centre(self, selector):
        return self.page.locator(selector).evaluate(
            """element => {
                element.scrollIntoView({block: "nearest"});
                const {x, y, width, height} = element.getClientRects()[0];
                return [x + width / 2, y + height / 2];
            }"""
        )


def open_desk(open_page, person, queue="annotate", slug="movies", *, mouse=False, **options):
    page = open_page(person, f"/p/{slug}/{queue}", **options)
    page.wait_for_selector(".ed-word")
    return Desk(page, mouse=mouse)


def second_tab(page):
    """The same address in the same browser. Its errors count as the first tab's."""
    tab = page.context.new_page()
    tab.errors = page.errors
    tab.on("pageerror", lambda error: tab.errors.append(str(error)))
    tab.goto(page.url)
    return tab


def end_leases(**which):
    Assignment.objects.filter(**which).update(expires_at=timezone.now() - timedelta(seconds=1))


def events(*native):
    """Native JSON as a set, to compare with what `submit` gives."""
    return set(events_from_json(native))
