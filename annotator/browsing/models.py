from django.db import models

from annotator.corpus.models import Film


class Alias(models.Model):
    """Another name for a character: in this film, `name` means `character`. Both are capitals."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="aliases", db_index=False)
    name = models.CharField(max_length=100)
    character = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "name"], name="one_alias_per_name")]
