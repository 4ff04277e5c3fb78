from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode

from annotator.accounts.models import User


def password_link(user: User) -> str:
    """A link that sets the person's password. It works once, within three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return f"{settings.SITE_URL}/password/{uid}/{default_token_generator.make_token(user)}"
