from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0004_languages'),
    ]

    operations = [
        migrations.AddField(
            model_name='character',
            name='face',
            field=models.CharField(choices=[('met', 'Those who have met them'), ('shown', 'The whole table'), ('concealed', 'Only the GMs')], default='met', max_length=10),
        ),
        migrations.AddField(
            model_name='character',
            name='shown_as',
            field=models.CharField(blank=True, default='', max_length=80),
        ),
    ]
