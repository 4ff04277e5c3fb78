from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_removed_sentences_and_revision"),
        ("labelling", "0008_drop_old_sight_records"),
        ("projects", "0004_drop_labels_seen_at"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="assignment",
            name="assignment_own",
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                fields=["user", "project", "state", "answer", "submitted_at"], name="assignment_own"
            ),
        ),
    ]
