from datetime import datetime
from typing import Any, NotRequired, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.administration.log_sentences import sentence_for
from annotator.administration.password_resets import make_password_link
from annotator.administration.people import change_role, invite, open_invitations, remove_member
from annotator.core.api import checked, documented
from annotator.core.revisions import revision_field, revision_of
from annotator.projects.access import ProjectView, active_members
from annotator.projects.log import record
from annotator.projects.models import Invitation, Member, Role

LOG_PAGE = 100


class PersonJson(TypedDict):
    id: int
    name: str
    role: Role
    revision: str


class PasswordLinkJson(TypedDict):
    link: str


class InvitationJson(TypedDict):
    id: int
    role: Role
    expires_at: datetime
    link: NotRequired[str]


class PeopleJson(TypedDict):
    people: list[PersonJson]
    invitations: list[InvitationJson]


class LogEntryJson(TypedDict):
    id: int
    at: datetime
    person: str | None
    action: str
    details: dict[str, Any]
    sentence: str  # the action and its details, in words


class RoleChoice(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.values)


class RoleChange(RoleChoice):
    revision = revision_field()


class LogQuery(serializers.Serializer[Any]):
    before = serializers.IntegerField(required=False, min_value=0)


def person_json(member: Member) -> PersonJson:
    return {
        "id": member.user_id,
        "name": member.user.username,
        "role": Role(member.role),
        "revision": revision_of({"role": member.role}),
    }


def invitation_json(invitation: Invitation) -> InvitationJson:
    return {"id": invitation.pk, "role": Role(invitation.role), "expires_at": invitation.expires_at}


class People(ProjectView):
    @documented({200: PeopleJson})
    def get(self, request: Request, slug: str) -> Response:
        """The project's members and open invitations."""
        members = active_members().filter(project=self.project).select_related("user")
        invitations = open_invitations().filter(project=self.project).order_by("pk")
        return Response(
            {
                "people": [person_json(member) for member in members.order_by("user__username")],
                "invitations": [invitation_json(invitation) for invitation in invitations],
            }
        )


class PersonView(ProjectView):
    def person(self, id: int) -> Member:
        return active_members().get(project=self.project, user=id)


class OnePerson(PersonView):
    @documented({200: PersonJson}, body=RoleChange)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Change a member's role."""
        member = change_role(self.person(id), **checked(RoleChange, request), by=self.user)
        return Response(person_json(member))

    @documented({204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove a member. Their answers stay."""
        remove_member(self.person(id), by=self.user)
        return Response(status=204)


class PasswordLink(PersonView):
    @documented({201: PasswordLinkJson})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Make a link at which a member chooses a password. 409 if they have rights elsewhere."""
        return Response({"link": make_password_link(self.person(id), by=self.member)}, 201)


class Invitations(ProjectView):
    @documented({201: InvitationJson}, body=RoleChoice)
    def post(self, request: Request, slug: str) -> Response:
        """Make a link that lets one person join within seven days. It is shown this once."""
        invitation, link = invite(self.project, checked(RoleChoice, request)["role"], by=self.user)
        return Response({**invitation_json(invitation), "link": link}, 201)


class OneInvitation(ProjectView):
    @documented({204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Withdraw an invitation."""
        self.project.invitations.get(pk=id).delete()
        record(self.project, "withdrew an invitation", by=self.user)
        return Response(status=204)


class Log(ProjectView):
    @documented({200: list[LogEntryJson]}, query=LogQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Who changed what: 100 entries, newest first, older than the entry `before`."""
        entries = self.project.log.select_related("user").order_by("-pk")
        if before := checked(LogQuery, request).get("before"):
            entries = entries.filter(pk__lt=before)
        return Response(
            [
                {
                    "id": entry.pk,
                    "at": entry.at,
                    "person": entry.user and entry.user.username,
                    "action": entry.action,
                    "details": entry.details,
                    "sentence": sentence_for(entry.action, entry.details),
                }
                for entry in entries[:LOG_PAGE]
            ]
        )
