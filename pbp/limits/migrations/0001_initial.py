import django.contrib.auth.models
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0002_quota'),
        # For the columns that counting.py reads.
        ('campaigns', '0001_initial'),
        ('characters', '0003_library'),
        ('moderation', '0001_initial'),
        ('rolls', '0001_initial'),
        ('threads', '0005_editors'),
        ('writing', '0005_file_sizes'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        *(
            migrations.RunSQL(
                f"CREATE TABLE {name} (owner bigint NOT NULL, kind varchar(10) NOT NULL, "
                "bytes bigint NOT NULL, PRIMARY KEY (owner, kind))",
                f"DROP TABLE {name}",
            )
            for name in ("limits_by_seat", "limits_by_account")
        ),
        migrations.CreateModel(
            name='Storage',
            fields=[
            ],
            options={
                'verbose_name': 'storage',
                'verbose_name_plural': 'storage',
                'proxy': True,
                'indexes': [],
                'constraints': [],
            },
            bases=('accounts.user',),
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Window',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rate', models.CharField(max_length=20)),
                ('times', models.JSONField(default=list)),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('user', 'rate'), name='one_window')],
            },
        ),
    ]
