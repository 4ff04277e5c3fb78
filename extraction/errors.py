"""The one error that bad input raises."""


class InputError(ValueError):
    """A file or label is wrong. The message names the cause and is fit to show to a user."""
