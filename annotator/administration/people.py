"""Inviting people, and changing what they may do."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.accounts.tokens import digest, new_secret
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.labelling.leases import leases_of, take_back
from annotator.projects.access import active_members
from annotator.projects.log import record
from annotator.projects.models import Invitation, Member, Project, Role
from extraction.errors import InputError

INVITATION_LIFE = timedelta(days=7)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), project__archived_at=None)


@transaction.atomic
def invite(project: Project | None, role: str, *, by: User | None) -> tuple[Invitation, str]:
    """The invitation and its link, which is never shown again."""
    if project and by and by.pk not in _lock_admins(project):
        raise ConflictError("You are no longer an admin of this project.")
    secret = new_secret()
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        made_by=by,
        digest=digest(secret),
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    record(project, "made an invitation", by=by, role=role)
    return invitation, f"{settings.SITE_URL}/{'join' if project else 'setup'}/{secret}"


@transaction.atomic
def first_admin_link() -> str | None:
    """Replace the link that creates the first admin. None once the installation has one."""
    Invitation.objects.filter(project=None).delete()
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return invite(None, Role.ADMIN, by=None)[1]


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    if invitation.project:
        _lock_admins(invitation.project)
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise ConflictError("This link has been used or has expired.")
    user.is_superuser |= invitation.project is None
    user.save()
    for project in [invitation.project] if invitation.project else Project.objects.all():
        if not has_role(user, project, invitation.role):
            _give_role(project, user, invitation.role)
            record(project, "joined", by=user, role=invitation.role)


def has_role(user: User, project: Project, role: str) -> bool:
    member = active_members().filter(project=project, user=user).first()
    return member is not None and member.has_role(Role(role))


def find_or_add_user(name: str) -> User:
    """A new person has no password until they follow a password link."""
    if user := User.objects.named(name):
        return user
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise InputError("A name has 1 to 150 letters, digits or any of @ . + - _") from None
    return User.objects.create_user(name)


@transaction.atomic
def set_role(project: Project, user: User, role: str, *, by: User | None) -> Member:
    member = _give_role(project, user, role)
    record(project, "set a role", by=by, person=user.username, role=role)
    return member


@transaction.atomic
def change_role(member: Member, role: str, *, revision: str | None = None, by: User) -> Member:
    """Unlike `set_role`, it never brings back someone who has been removed meanwhile."""
    _lock_admins(member.project)
    current = active_members().get(pk=member.pk).role
    check_revision(revision, {"role": current}, {"role": role}, f"the role of {member.user}")
    return set_role(member.project, member.user, role, by=by)


@transaction.atomic
def remove_member(member: Member, *, by: User | None) -> None:
    """The person loses their access, leases and open invitations. Their answers stay."""
    _end_admin_rights(member.project, member.user)
    member.archived_at = timezone.now()
    member.save(update_fields=["archived_at"])
    take_back(member.project, leases_of(member))
    record(member.project, "removed a person", by=by, person=member.user.username)


def _give_role(project: Project, user: User, role: str) -> Member:
    if role != Role.ADMIN:
        _end_admin_rights(project, user)
    defaults = {"role": role, "archived_at": None}
    return Member.objects.update_or_create(project=project, user=user, defaults=defaults)[0]


def _end_admin_rights(project: Project, user: User) -> None:
    if _lock_admins(project) == [user.pk]:
        raise ConflictError("A project needs an admin. Make someone else one first.")
    project.invitations.filter(made_by=user).delete()


def _lock_admins(project: Project) -> list[int]:
    """Their user ids. Changes to a project's people wait for each other here."""
    admins = Member.objects.filter(project=project, role=Role.ADMIN, archived_at=None)
    return list(admins.select_for_update().order_by("pk").values_list("user", flat=True))
