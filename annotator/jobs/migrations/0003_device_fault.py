from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_needs_tidying")]

    operations = [
        migrations.AddField(
            model_name="worker",
            name="device_fault",
            field=models.TextField(blank=True, db_default=""),
        ),
    ]
