"""Version 0.1 kept an invitation's maker only in the log, and logged a join as setting a role."""

from datetime import timedelta
from typing import Any

from django.db import migrations

INVITATION_LIFE = timedelta(days=7)


def find_makers(apps: Any, _: Any) -> None:
    """An invitation's entry was written just after it. One whose maker is no admin ends."""
    for invitation in apps.get_model("projects", "Invitation").objects.exclude(project=None):
        project = invitation.project
        since = project.log.filter(at__gte=invitation.expires_at - INVITATION_LIFE)
        entry = since.filter(action="made an invitation").order_by("at").first()
        if entry is None or entry.user_id is None:
            continue
        if project.members.filter(user=entry.user_id, role="admin", archived_at=None).exists():
            invitation.made_by_id = entry.user_id
            invitation.save()
        else:
            invitation.delete()


def find_joins(apps: Any, _: Any) -> None:
    """Only an admin could set their own role, so anyone else who did had followed an invitation."""
    entries = apps.get_model("projects", "LogEntry").objects.select_related("user").order_by("pk")
    is_admin: dict[tuple[int, str], bool] = {}
    for entry in entries.filter(
        action__in=["created the project", "set a role", "removed a person"]
    ):
        actor = entry.user and entry.user.username
        key = entry.project_id, entry.details.get("person", actor)
        role = entry.details.get("role", "admin" if entry.action == "created the project" else "")
        own = entry.action == "set a role" and key[1] == actor
        # The owner is an admin, with no entry, of projects that were made by a command.
        if own and not is_admin.get(key, entry.user.is_superuser and role != "admin"):
            entry.action, entry.details = "joined", {"role": role}
            entry.save()
        is_admin[key] = role == "admin"


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_invitation_made_by")]

    operations = [
        migrations.RunPython(find_makers, migrations.RunPython.noop),
        migrations.RunPython(find_joins, migrations.RunPython.noop),
    ]
