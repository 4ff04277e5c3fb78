from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0011_corrections"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="guidelines_version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="assignment",
            name="guidelines_version",
            field=models.PositiveIntegerField(default=1),
        ),
    ]
