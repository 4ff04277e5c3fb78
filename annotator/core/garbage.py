"""Make Python's collector of cycles cheap for work that builds many small objects."""

import gc


def collect_seldom() -> None:
    """Call it after start-up. What is loaded stays, so collections need not walk it."""
    gc.freeze()
    gc.set_threshold(50_000)  # at the usual 700, a job spends much of its time collecting
