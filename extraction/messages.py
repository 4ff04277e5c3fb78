"""Helpers for the messages that users read."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def storable(message: str) -> str:
    """Escape NUL and lone surrogates, which a message may quote but a database cannot store."""
    return message.replace("\0", "\\0").encode("utf-8", "backslashreplace").decode()
