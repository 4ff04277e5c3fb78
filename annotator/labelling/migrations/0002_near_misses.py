from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="near_misses",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="near_misses",
            field=models.JSONField(null=True),
        ),
    ]
