from annotator.accounts.models import User
from annotator.projects.models import LogEntry, Project


def record(project: Project | None, action: str, *, by: User | None, **details: object) -> None:
    """Add to the admins' log, which they all read: keep answers and comments out of it."""
    LogEntry.objects.create(project=project, user=by, action=action, details=details)
