from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0004_added'),
        ('characters', '0003_library'),
        ('threads', '0005_editors'),
    ]

    operations = [
        migrations.AddIndex(
            model_name='post',
            index=models.Index(condition=models.Q(('audience', ''), _negated=True), fields=['thread'], name='secret_posts'),
        ),
    ]
