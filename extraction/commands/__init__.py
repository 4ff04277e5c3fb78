"""The commands that need no database. Each module holds one click `command`."""

from extraction.commands.group import LazyGroup

COMMANDS = {
    "read": ("extraction.commands.read", "Print a script's headings, action and dialogue."),
    "screen": ("extraction.commands.screen", "Print each sentence with its template matches."),
    "train": ("extraction.commands.train", "Train a model on a dataset folder."),
    "predict": ("extraction.commands.predict", "Find events in scripts or sentences."),
    "simulate": ("extraction.commands.simulate", "Compare the model's order with random order."),
    "score": ("extraction.commands.score", "Score predicted events against gold ones."),
}

main = LazyGroup(COMMANDS, help="Read scripts, train models and score events.")
