from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='event',
            name='named',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='seat',
            name='erased',
            field=models.BooleanField(default=False),
        ),
    ]
