from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="sentence",
            name="sentence_queue",
        ),
        migrations.RenameField(
            model_name="script",
            old_name="shelf",
            new_name="visibility",
        ),
        migrations.RenameField(
            model_name="sentence",
            old_name="shelf",
            new_name="visibility",
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                fields=["project", "visibility", "stage", "taken", "lane", "rank", "holder"],
                name="sentence_queue",
            ),
        ),
    ]
