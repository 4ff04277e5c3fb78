import logging
import threading

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.core.mail import send_mail
from django.utils.http import urlsafe_base64_encode

from annotator.accounts.models import User

logger = logging.getLogger(__name__)


def password_link(
    user: User,
    page: str = "password",
    tokens: PasswordResetTokenGenerator = default_token_generator,
) -> str:
    """A link that sets the person's password. It works once, within three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return f"{settings.SITE_URL}/{page}/{uid}/{tokens.make_token(user)}"


def mail_password_links(email: str) -> None:
    """Sent from a thread, so that the time taken does not tell who has an account."""
    for user in User.objects.filter(email__iexact=email, is_active=True):
        if user.has_usable_password():  # the others sign in through a provider
            body = (
                f"Choose a new password for {user.username} here:\n\n{password_link(user)}\n\n"
                "The link works once, within three days. If you did not ask for it, ignore it.\n"
            )
            threading.Thread(target=_send, args=(user.email, body)).start()


def _send(email: str, body: str) -> None:
    try:
        send_mail("Your Scenemark password", body, None, [email])
    except OSError as error:
        logger.error("The mail server did not take a password link: %s", error)
