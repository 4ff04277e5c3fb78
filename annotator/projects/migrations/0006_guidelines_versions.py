from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0005_link_queue"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="guidelines_read",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="guidelines_version",
            field=models.PositiveIntegerField(default=1),
        ),
    ]
