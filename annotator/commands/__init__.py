"""The `scenemark` command. Each module holds one click `command`."""

from extraction.commands import COMMANDS
from extraction.commands.group import LazyGroup

PROJECT_COMMANDS = {
    "serve": ("annotator.commands.serve", "Run the web server and its workers."),
    "worker": ("annotator.commands.worker", "Run workers alone."),
    "project": ("annotator.commands.project", "Make or restore a project."),
    "user": ("annotator.commands.user", "Add a person, or let one choose a new password."),
    "import": ("annotator.commands.import_", "Bring scripts, sentences or labels into a project."),
    "export": ("annotator.commands.export", "Write a project's accepted labels."),
    "release": ("annotator.commands.release", "Freeze, list, compare and download releases."),
    "refill": ("annotator.commands.refill", "Put the text back into a release that has none."),
    "backup": ("annotator.commands.backup", "Write all data to one file."),
    "restore": ("annotator.commands.restore", "Load a backup into an empty installation."),
}

main = LazyGroup(PROJECT_COMMANDS | COMMANDS, help="Make event-extraction datasets.")
