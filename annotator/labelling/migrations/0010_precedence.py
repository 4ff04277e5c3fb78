import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labelling", "0009_order_own_answers"),
        ("projects", "0005_link_queue"),
    ]

    operations = [
        migrations.CreateModel(
            name="Precedence",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("sources", models.JSONField()),
            ],
        ),
    ]
