from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("browsing", "0001_initial"), ("linking", "0002_take_over_aliases")]

    operations = [migrations.DeleteModel(name="Alias")]
