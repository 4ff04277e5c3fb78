from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("labelling", "0007_fill_sightings")]

    operations = [migrations.DeleteModel("Bar"), migrations.DeleteModel("FilmView")]
