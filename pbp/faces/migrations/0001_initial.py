import django.db.models.deletion
from django.db import migrations, models

from pbp.faces import appearances


def fill(apps, schema_editor):
    for pk in apps.get_model("campaigns", "Campaign").objects.values_list("pk", flat=True):
        appearances.fill(apps, pk)


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0005_languages'),
        ('characters', '0005_faces'),
        ('threads', '0006_secret_posts'),
    ]

    operations = [
        migrations.CreateModel(
            name='Appearance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('character', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('line', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='threads.part')),
                ('post', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='threads.post')),
            ],
            options={
                'indexes': [models.Index(fields=['character', 'post'], name='appearances')],
            },
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
