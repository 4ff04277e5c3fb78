"""Where an LLM is served, and how to ask it. Importing this does not load the `openai` package."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from extraction.errors import InputError
from extraction.events import Json

DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 1024}
LIMITS = ("max_tokens", "max_completion_tokens")  # servers know one name or the other
RESERVED = ("model", "messages", "n", "stream")


@dataclass(frozen=True)
class Endpoint:
    address: str  # the base URL, which usually ends in /v1
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 120  # seconds for one answer
    parallel: int = 2  # requests at once
    options: Mapping[str, Any] = field(default_factory=dict)  # of each request; null omits one

    def __post_init__(self) -> None:
        if not self.address or not self.model:  # the `openai` package has defaults of its own
            raise InputError("An LLM needs an address and a model.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("The LLM's key has a character that an HTTP header cannot hold.")
        if reserved := [name for name in RESERVED if name in self.options]:
            raise InputError(f"The LLM's options cannot set {reserved[0]!r}.")
        limits = self._limits()
        if not limits or not all(type(limit) is int and limit > 0 for limit in limits):
            raise InputError(f"The LLM's options need {' or '.join(LIMITS)}, above 0.")

    @property
    def request_options(self) -> Json:
        options = {**DEFAULT_OPTIONS, **self.options}
        return {name: value for name, value in options.items() if value is not None}

    @property
    def answer_tokens(self) -> int:
        """The most that one answer may have."""
        return int(max(self._limits()))

    def _limits(self) -> list[Any]:
        return [value for name, value in self.request_options.items() if name in LIMITS]
