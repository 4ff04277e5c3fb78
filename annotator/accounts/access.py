from rest_framework.views import APIView

from annotator.accounts.models import User


class View(APIView):
    """An endpoint for anyone who is signed in."""

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user
