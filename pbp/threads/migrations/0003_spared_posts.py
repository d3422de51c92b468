from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0002_named_seats'),
        ('characters', '0001_initial'),
        ('threads', '0002_named_seats'),
    ]

    operations = [
        migrations.AddField(
            model_name='post',
            name='spared',
            field=models.TextField(default=','),
        ),
        migrations.AddIndex(
            model_name='post',
            index=models.Index(condition=models.Q(('character', None)), fields=['thread', 'speaker'], name='post_names'),
        ),
    ]
