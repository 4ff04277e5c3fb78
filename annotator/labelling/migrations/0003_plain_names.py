from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0002_plain_names"), ("labelling", "0002_near_misses")]

    operations = [
        migrations.RenameModel("Mention", "LabelIndex"),
        migrations.RenameIndex(
            "labelindex", new_name="label_index", old_name="labelling_m_project_93bbe0_idx"
        ),
        migrations.AlterField(
            model_name="labelindex",
            name="sentence",
            field=models.ForeignKey(
                on_delete=models.CASCADE, related_name="index_rows", to="corpus.sentence"
            ),
        ),
    ]
