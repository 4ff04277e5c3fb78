from typing import TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import documented
from annotator.labelling.blindness import resume_annotating, stop_annotating
from annotator.labelling.sightings import Knowledge
from annotator.projects.access import ProjectView, require
from annotator.projects.models import Role


class AnnotatesJson(TypedDict):
    annotates: bool


class NeverAnnotate(ProjectView):
    role = Role.ANNOTATOR  # one who is no longer an admin must be able to take it back

    @documented({200: AnnotatesJson})
    def get(self, request: Request, slug: str) -> Response:
        """Whether you are given sentences to annotate."""
        return Response({"annotates": Knowledge.of(self.member).annotates})

    @documented({204: None})
    def put(self, request: Request, slug: str) -> Response:
        """For admins: say that you never annotate, so that nothing is sealed for you."""
        require(self.member, Role.ADMIN)
        stop_annotating(self.member)
        return Response(status=204)

    @documented({204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Annotate again. You are given only sentences that nobody has answered until now."""
        resume_annotating(self.member)
        return Response(status=204)
