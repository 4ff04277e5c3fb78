"""The one error that bad input raises."""


class InputError(ValueError):
    """A file or label is wrong. The message names the cause and is fit to show to a user."""


def first_line(error: BaseException) -> str:
    """The gist of another library's error, which may run to many lines of advice."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
