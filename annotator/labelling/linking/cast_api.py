from collections.abc import Callable
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.revisions import revision_field
from annotator.labelling.linking.cast import CastEditor
from annotator.projects.access import ProjectView
from extraction.events import MAX_CHARACTER_NAME


class CastName(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_CHARACTER_NAME)
    revision = revision_field()


class NewAlias(CastName):
    character = serializers.CharField(max_length=MAX_CHARACTER_NAME)


class NewName(CastName):
    to = serializers.CharField(max_length=MAX_CHARACTER_NAME)


class CastView(ProjectView):
    def change(self, id: int, form: type[CastName], edit: Callable[..., None]) -> Response:
        film, given = self.project.films.get(pk=id), checked(form, self.request)
        edit(CastEditor(film, given.pop("revision", None)), **given, by=self.user)
        return Response(status=204)


class Aliases(CastView):
    @documented({204: None}, body=NewAlias)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Make `name` mean `character`. If `name` is a character too, the two are merged."""
        return self.change(id, NewAlias, CastEditor.merge)


class RemoveAlias(CastView):
    @documented({204: None}, body=CastName)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Undo an alias, a merge or a removal, so that `name` means what the script shows."""
        return self.change(id, CastName, CastEditor.forget)


class RenameCharacter(CastView):
    @documented({204: None}, body=NewName)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Give a character another name. The old one stays as an alias."""
        return self.change(id, NewName, CastEditor.rename)


class PartCharacter(CastView):
    @documented({204: None}, body=CastName)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Make one form of a name a character of its own."""
        return self.change(id, CastName, CastEditor.part)


class AddCharacter(CastView):
    @documented({204: None}, body=CastName)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Add someone whom the cast lacks."""
        return self.change(id, CastName, CastEditor.add)


class RemoveCharacter(CastView):
    @documented({204: None}, body=CastName)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Take someone out of the cast, with their links. `aliases/remove` brings both back."""
        return self.change(id, CastName, CastEditor.remove)
