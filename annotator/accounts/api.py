from datetime import datetime
from typing import Any, NotRequired, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.access import View
from annotator.accounts.models import Token
from annotator.accounts.tokens import create_token
from annotator.core.api import checked, documented


class TokenJson(TypedDict):
    id: int
    name: str
    created_at: datetime
    secret: NotRequired[str]


class NewToken(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100)


def token_json(token: Token) -> TokenJson:
    return {"id": token.pk, "name": token.name, "created_at": token.created_at}


class Tokens(View):
    @documented({200: list[TokenJson]})
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        return Response([token_json(token) for token in self.user.tokens.order_by("id")])

    @documented({201: TokenJson}, body=NewToken)
    def post(self, request: Request) -> Response:
        """Make an API token. Its secret is shown this once."""
        token, secret = create_token(self.user, checked(NewToken, request)["name"])
        return Response({**token_json(token), "secret": secret}, 201)


class OneToken(View):
    @documented({204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Revoke one of your tokens."""
        self.user.tokens.get(pk=id).delete()
        return Response(status=204)
