"""The callback through which long work reports its progress."""

from collections.abc import Callable

# Called with the share of the work that is done and a phrase. Raise from it to cancel.
Progress = Callable[[float, str], None]


def silently(share: float, phrase: str) -> None:
    """A progress callback that does nothing."""


def between(progress: Progress, start: float, end: float) -> Progress:
    return lambda share, phrase: progress(start + share * (end - start), phrase)


def each_phrase(progress: Progress) -> Progress:
    """Pass each phrase on only the first time, for output that cannot be redrawn."""
    said = set()

    def once(share: float, phrase: str) -> None:
        if phrase not in said:
            said.add(phrase)
            progress(share, phrase)

    return once
