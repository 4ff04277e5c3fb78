import unicodedata
from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class People(UserManager["User"]):
    def named(self, name: str) -> "User | None":
        """In any letter case. Compared here, because SQLite folds only ASCII letters."""
        wanted = folded(name)
        ids = [pk for pk, known in self.values_list("pk", "username") if folded(known) == wanted]
        return self.filter(pk__in=ids).first()

    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.named(username or ""):
            return user
        raise User.DoesNotExist


class User(AbstractUser):
    objects: ClassVar[People] = People()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_per_name")]

    def clean(self) -> None:
        super().clean()
        if self.username and User.objects.named(self.username) not in (None, self):
            raise ValidationError({"username": "Someone has that name already."})


class Token(models.Model):
    """An API token. Only its hash is kept, so a copy of the database lets nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Identity(models.Model):
    """Who a person is at an OpenID Connect provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]


class Attempt(models.Model):
    """A recent try at a password. The name is hashed: people type passwords there by mistake."""

    name = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
