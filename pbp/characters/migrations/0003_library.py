import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import pbp.keys


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0002_squads"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="KeptNpc",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=pbp.keys.short_key, max_length=16, unique=True)),
                ("game", models.CharField(max_length=30)),
                ("name", models.CharField(max_length=80)),
                ("sheet", models.JSONField()),
                ("orders", models.JSONField(blank=True, default=list)),
                ("head_count", models.PositiveIntegerField(default=1)),
                ("portrait", models.TextField(blank=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="library",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
