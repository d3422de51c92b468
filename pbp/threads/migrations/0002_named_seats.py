from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('threads', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='part',
            name='named',
            field=models.JSONField(null=True),
        ),
    ]
