from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0002_named_seats'),
        ('moderation', '0001_initial'),
        ('threads', '0002_named_seats'),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='report',
            name='one_open_report',
        ),
        migrations.AddConstraint(
            model_name='report',
            constraint=models.UniqueConstraint(condition=models.Q(('open', True)), fields=('post', 'reporter', 'for_host'), name='one_open_report'),
        ),
    ]
