"""Wording that messages share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def storable(message: str) -> str:
    """A message may quote bad input, and neither JSON nor a database takes half an emoji or NUL."""
    return message.replace("\0", "\\0").encode("utf-8", "backslashreplace").decode()
