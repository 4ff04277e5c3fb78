from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0003_invitations_and_joins_from_the_log"),
        ("labelling", "0007_fill_sightings"),  # which reads the column
    ]

    operations = [migrations.RemoveField("member", "labels_seen_at")]
