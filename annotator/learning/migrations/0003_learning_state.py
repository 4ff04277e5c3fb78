import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_model_choice")]

    operations = [
        migrations.RemoveIndex("Contender", "learning_co_project_befedf_idx"),
        migrations.RenameModel("Contender", "Candidate"),
        migrations.RenameField("Candidate", "worth", "priority"),
        migrations.RenameField("Candidate", "facts", "features"),
        migrations.AddIndex(
            "Candidate",
            models.Index(
                fields=["project", "model_version", "priority"], name="candidate_priority"
            ),
        ),
        migrations.RenameModel("Learner", "LearningState"),
        migrations.AlterField(
            "LearningState",
            "project",
            models.OneToOneField(
                "projects.project",
                django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="learning",
                serialize=False,
            ),
        ),
        migrations.AddField(
            "LearningState", "labels_at_attempt", models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(
            "LearningState", "corpus_revision", models.PositiveBigIntegerField(default=0)
        ),
    ]
