from django.db import models

from annotator.corpus.models import Film


class Alias(models.Model):
    """In this film, `name` means `character`. Both are in capitals, as cues are."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="aliases", db_index=False)
    name = models.CharField(max_length=100)
    character = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "name"], name="one_alias_per_name")]
