"""Who may reach a project. Those who were never in it are told that it does not exist."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request

from annotator.accounts.access import View
from annotator.accounts.models import User
from annotator.core.prepared import Prepared
from annotator.projects.models import Member, Project, Role


def active_members() -> QuerySet[Member]:
    return Member.objects.filter(archived_at=None, project__archived_at=None)


def find_member(user: User, role: Role, **project: object) -> Member:
    """The user's membership of the project that the keywords pick, if it has at least `role`."""
    member = _membership.first(user.pk, *project.values(), by=tuple(project))
    if member is None:
        raise NotFound(" ".join(lost_access(user, **project)) or None)
    require(member, role)
    member.user = user
    return member


def lost_access(user: User, **project: object) -> list[str]:
    """Why the user can no longer reach each project that they were in. Keywords pick one."""
    former = user.memberships.filter(**project).exclude(archived_at=None, project__archived_at=None)
    return [
        f"You were removed from {name}. Your answers are kept, and an admin can invite you again."
        if removed
        else f"{name} is archived. Nothing is deleted, and whoever runs the server can restore it."
        for name, removed in former.order_by("pk").values_list("project__name", "archived_at")
    ]


@Prepared
def _membership(user: int, *values: object, by: tuple[str, ...]) -> QuerySet[Member]:
    members = active_members().filter(user=user, **dict(zip(by, values, strict=True)))
    return members.select_related("project")


def require(member: Member, role: Role) -> None:
    if not member.has_role(role):
        raise PermissionDenied(f"This needs the {role} role in the project.")


class ProjectView(View):
    """An endpoint under /api/projects/<slug>. It is for admins unless it lowers `role`."""

    role = Role.ADMIN
    member: Member
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = find_member(self.user, self.role, project__slug=kwargs["slug"])
        self.project = self.member.project
