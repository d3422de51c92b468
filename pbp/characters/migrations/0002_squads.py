from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="character",
            name="squad",
            field=models.CharField(blank=True, default="", max_length=70),
        ),
        migrations.AddField(
            model_name="character",
            name="cut",
            field=models.BooleanField(default=False),
        ),
    ]
