"""Count an LLM's tokens against a cap, and keep its answers so that none is paid for twice."""

from typing import Protocol

from extraction.llm.answers import Answer


class Ledger(Protocol):
    """A `request` is the digest of all that is sent for one text."""

    def recall(self, text: str, request: str) -> Answer | None: ...

    def keep(self, text: str, request: str, answer: Answer) -> None: ...

    def reserve(self, tokens: int) -> bool:
        """Count these tokens as spent, unless that would pass the cap."""

    def settle(self, reserved: int, used: int) -> None:
        """Replace a reservation by what the server says that it used."""
