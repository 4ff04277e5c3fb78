"""Limits on guessing passwords. They live in the database, so all web processes share them."""

import logging
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotator.accounts.models import Attempt, folded

MINUTES = 15
# The tightest limit binds one address, so that a stranger cannot lock a person out from theirs.
PER_NAME_AND_ADDRESS, PER_NAME, PER_ADDRESS = 10, 50, 100

logger = logging.getLogger(__name__)


def count_attempt(request: HttpRequest, name: str) -> None:
    """Call before checking a password, so that guesses sent together all count."""
    address = request.META.get("REMOTE_ADDR", "")[:64]
    with transaction.atomic():
        Attempt.objects.filter(at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
        at_name = Attempt.objects.filter(name=_hashed(name))
        if (
            at_name.filter(address=address).count() < PER_NAME_AND_ADDRESS
            and at_name.count() < PER_NAME
            and Attempt.objects.filter(address=address).count() < PER_ADDRESS
        ):
            Attempt.objects.create(name=_hashed(name), address=address)
            return
    logger.warning("Too many sign-in attempts from %s.", address)
    raise ValidationError(f"Too many attempts. Try again in {MINUTES} minutes.", "throttled")


def forget_attempts(name: str) -> None:
    Attempt.objects.filter(name=_hashed(name)).delete()


def _hashed(name: str) -> str:
    return salted_hmac("attempt", folded(name), algorithm="sha256").hexdigest()
