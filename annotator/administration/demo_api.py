"""The demo has no passwords: whoever opens it is its admin, and may become anyone in it."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.access import View
from annotator.accounts.models import User
from annotator.core.api import checked, documented

SLUG = "demo"
ADMIN = "demo-admin"


class Name(serializers.Serializer[Any]):
    name = serializers.CharField()


def sign_in(request: HttpRequest) -> HttpResponse:
    _become(request, ADMIN)
    return redirect(f"/p/{SLUG}")


class Switch(View):
    @documented({204: None}, body=Name)
    def post(self, request: Request) -> Response:
        """Become another of the demo's people."""
        _become(request._request, checked(Name, request)["name"])
        return Response(status=204)


def _become(request: HttpRequest, name: str) -> None:
    login(request, User.objects.get(username=name), settings.AUTHENTICATION_BACKENDS[-1])
