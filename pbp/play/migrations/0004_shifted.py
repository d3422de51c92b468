from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('play', '0003_open_tests'),
    ]

    operations = [
        migrations.AddField(
            model_name='procedure',
            name='shifted',
            field=models.BigIntegerField(default=0),
        ),
    ]
