"""An admin's link that lets a member choose a new password.

Whoever holds the link can take the account, so it is only for accounts with no rights beyond the
admin's project. That is checked when the link is made, and again when it is used.
"""

from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest, HttpResponse

from annotator.accounts.models import User
from annotator.accounts.pages import ChoosePassword
from annotator.accounts.passwords import password_link
from annotator.core.environment import command_line
from annotator.core.errors import ConflictError
from annotator.projects.access import active_members
from annotator.projects.log import record
from annotator.projects.models import Member, Role


class AdminsTokens(PasswordResetTokenGenerator):
    """Django's password tokens, tied to the membership of the admin who made them."""

    def __init__(self, admin_id: int) -> None:
        super().__init__()
        self.admin_id, self.key_salt = admin_id, f"password link from member {admin_id}"

    def check_token(self, user: Any, token: str | None) -> bool:
        if not super().check_token(user, token):
            return False
        admins = active_members().filter(pk=self.admin_id, role=Role.ADMIN)
        member = active_members().filter(user=user, project__in=admins.values("project")).first()
        return member is not None and not _rights_elsewhere(member)


def make_password_link(member: Member, *, by: Member) -> str:
    name = member.user.username
    if member == by:
        raise ConflictError("Change your own password on your Account page.")
    if rights := _rights_elsewhere(member):
        raise ConflictError(
            f"{name} {rights}, so only whoever runs the server can make the link, "
            f"with: {command_line('user', 'reset', name)}"
        )
    record(member.project, "made a password link", by=by.user, person=name)
    return password_link(member.user, f"reset/{by.pk}", AdminsTokens(by.pk))


def choose_password(request: HttpRequest, admin: int, **link: str) -> HttpResponse:
    page: Any = ChoosePassword.as_view(token_generator=AdminsTokens(admin))
    response: HttpResponse = page(request, **link)
    return response


def _rights_elsewhere(member: Member) -> str:
    user: User = member.user
    if user.is_superuser:
        return "owns this installation"
    # An archived project counts, since it can be restored.
    if user.memberships.filter(archived_at=None).exclude(pk=member.pk).exists():
        return "is also in another project"
    if user.identities.exists():
        return "uses single sign-on"
    return ""
