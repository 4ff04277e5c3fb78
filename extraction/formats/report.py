"""What went wrong in a file, and what a format could not hold."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypedDict

from extraction.errors import InputError
from extraction.messages import storable

LISTED_PROBLEMS = 100
LISTED_EXAMPLES = 5
MESSAGE_LENGTH = 1000

# Counts one more case of something that did not carry over, at the place being read or written.
Lose = Callable[[str], None]


class LossJson(TypedDict):
    what: str
    count: int
    examples: list[str]


@dataclass
class Loss:
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class Report:
    """Problems stop an import. Losses do not, but each kind is counted and shown."""

    problems: list[str] = field(default_factory=list)
    problem_count: int = 0
    losses: dict[str, Loss] = field(default_factory=dict)
    # The events of each type, attribute and value that the schema has no place for.
    lacking: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def problem(self, where: str, message: str) -> None:
        self.problem_count += 1
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append(_showable(f"{where}: {message}" if where else message))

    @contextmanager
    def checking(self, where: str = "") -> Iterator[None]:
        """Note bad input and go on, so that one run names every problem."""
        try:
            yield
        except InputError as error:
            self.problem(where, str(error))

    def raise_problems(self) -> None:
        if more := self.problem_count - len(self.problems):
            raise InputError("\n".join([*self.problems, f"... and {more:,} more problems."]))
        if self.problems:
            raise InputError("\n".join(self.problems))

    def lose(self, what: str, where: str) -> None:
        loss = self.losses.setdefault(what, Loss())
        loss.count += 1
        if len(loss.examples) < LISTED_EXAMPLES and _showable(where) not in loss.examples:
            loss.examples.append(_showable(where))

    def loser(self, where: str) -> Lose:
        return lambda what: self.lose(what, where)

    def counts(self) -> dict[str, int]:
        return {what: loss.count for what, loss in self.losses.items()}

    def notes(self) -> list[str]:
        return [
            f"{loss.count:,} × {what} (first: {'; '.join(loss.examples)})"
            for what, loss in self.losses.items()
        ]

    def losses_to_json(self) -> list[LossJson]:
        return [
            {"what": what, "count": loss.count, "examples": loss.examples}
            for what, loss in self.losses.items()
        ]


def _showable(text: str) -> str:
    return storable(text[:MESSAGE_LENGTH])
