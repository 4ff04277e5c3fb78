"""Why an LLM gives no more answers. Each message is fit to show, and never holds the key."""

from extraction.errors import InputError


class LlmError(InputError):
    """Asking again will not help until someone changes something."""


class CapReachedError(LlmError):
    """The next request might pass the cap on tokens."""


class UnavailableError(LlmError):
    """The server is away or over its rate limit. It may be asked again after `seconds`."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds
