import hashlib
import secrets

from django.db.models import QuerySet
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.accounts.models import Token, User
from annotator.core.prepared import Prepared


def new_secret() -> str:
    return secrets.token_hex(24)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, name: str) -> tuple[Token, str]:
    """The token, and its secret, which is never shown again."""
    secret = new_secret()
    return Token.objects.create(user=user, name=name, digest=digest(secret)), secret


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = _owner.first(digest(key))
        if user is None:
            raise AuthenticationFailed("This token is unknown or was revoked.")
        return user, None


@Prepared
def _owner(token_digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=token_digest, is_active=True)
