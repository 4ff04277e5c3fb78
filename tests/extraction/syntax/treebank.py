"""Four sentences with their heads, relations and named entities."""

_ROWS = [
    ("Mia hits Rex .", [1, 1, 1, 1], "nsubj root obj punct", "U-PER O U-PER O"),
    ("Rex enters the barn .", [1, 1, 3, 1, 1], "nsubj root det obj punct", "U-PER O O O O"),
    (
        "Captain Ames stabs Zoe .",
        [1, 2, 2, 2, 2],
        "flat nsubj root obj punct",
        "B-PER L-PER O U-PER O",
    ),
    ("Zoe waits .", [1, 1, 1], "nsubj root punct", "U-PER O O"),
]
TREEBANK = [
    (w.split(), heads, relations.split(), tags.split()) for w, heads, relations, tags in _ROWS
]
