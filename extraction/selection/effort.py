"""Count the clicks and key presses that a sentence takes in the editor, by mouse."""

from collections.abc import Sequence

from extraction.events import Event
from extraction.schema import Schema

SUBMIT = 1
REMOVE = 1
TAKE = 1  # a near miss, with its arguments
CHANGE = 2  # choose the part, then its new words or type
VERDICT = 1  # in the filter
ADJUDICATE = 2  # choose an answer, and submit
DISPUTED = 1 / 3  # of the sentences


def team_actions(sentences: int, aided: int, unaided: int) -> int:
    """Everyone's actions, given one annotator's with suggestions and the other's without.

    A dataset does not say where two people would have differed, so that share is assumed.
    """
    return sentences * VERDICT + aided + unaided + round(sentences * DISPUTED * ADJUDICATE)


def editor_actions(
    wanted: Sequence[Event],
    suggested: Sequence[Event],
    schema: Schema,
    near_misses: Sequence[Event] = (),
) -> int:
    """The actions that turn the suggested events, of which there may be none, into the wanted."""
    spare = [event for event in suggested if event not in wanted]
    offered = list(near_misses)
    actions, left_open = SUBMIT, False
    for event in wanted:
        if event in suggested:
            continue
        afresh, ends_open = _from_nothing(event, schema)
        if best := _nearest(event, spare, within=afresh + REMOVE):
            actions += _corrections(event, best)
            spare.remove(best)
        elif best := _nearest(event, offered, within=afresh - TAKE):
            actions, left_open = actions + TAKE + _corrections(event, best), False
            offered.remove(best)
        else:
            # The editor still asks for the last event's empty roles, until it is told to stop.
            actions, left_open = actions + afresh + left_open, ends_open
    return actions + REMOVE * len(spare)


def _nearest(wanted: Event, events: Sequence[Event], *, within: int) -> Event | None:
    """The event on the same trigger that needs the fewest corrections, if at most `within`."""
    near = (other for other in events if wanted.trigger.overlaps(other.trigger))
    best = min(near, key=lambda other: _corrections(wanted, other), default=None)
    return best if best and _corrections(wanted, best) <= within else None


def _from_nothing(event: Event, schema: Schema) -> tuple[int, bool]:
    """The actions to mark an event by hand, and whether the editor still asks for a role after.

    The editor asks for each role in turn, so only a role out of turn costs a second action.
    """
    roles = schema.event_types[event.type]
    actions, asked = 2, 0  # the trigger and its type
    for place in sorted(roles.index(argument.role) for argument in event.arguments):
        actions += 1 if place == asked else CHANGE
        asked = place + 1
    return actions, asked < len(roles)


def _corrections(wanted: Event, shown: Event) -> int:
    actions = CHANGE * ((wanted.type != shown.type) + (wanted.trigger != shown.trigger))
    missing = set(wanted.arguments) - set(shown.arguments)
    surplus = [argument.role for argument in set(shown.arguments) - set(wanted.arguments)]
    for argument in missing:
        if argument.role in surplus:  # picking other words replaces the wrong ones
            surplus.remove(argument.role)
    return actions + CHANGE * len(missing) + REMOVE * len(surplus)
