from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField()),
                ('last_event', models.PositiveBigIntegerField(default=0)),
                ('gaps', models.JSONField(default=list)),
                ('gap_ended', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='NightlyBackup',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('made', models.DateTimeField(null=True)),
                ('path', models.TextField(blank=True)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('begun', models.DateTimeField(null=True)),
                ('writer', models.CharField(blank=True, max_length=32)),
                ('not_before', models.DateTimeField(null=True)),
                ('trouble', models.CharField(blank=True, max_length=500)),
            ],
        ),
    ]
