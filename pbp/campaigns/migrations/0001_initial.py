import django.db.models.deletion
import django.utils.timezone
import pbp.keys
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("game", models.CharField(max_length=30)),
                ("pitch", models.TextField(blank=True, max_length=5000)),
                ("public", models.BooleanField(default=False)),
                ("recruiting", models.BooleanField(default=False)),
                (
                    "pace",
                    models.PositiveIntegerField(
                        choices=[
                            (12, "Twice a day"),
                            (24, "Once a day"),
                            (48, "Every two days"),
                            (84, "Twice a week"),
                            (168, "Once a week"),
                        ],
                        default=24,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("paused", "Paused"), ("ended", "Ended")],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("signalled", models.BooleanField(default=False)),
                ("approves_characters", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("session", models.PositiveIntegerField(default=1)),
                ("begun", models.BooleanField(default=False)),
                ("rules", models.JSONField(default=dict)),
                ("shared", models.JSONField(default=dict)),
                ("procedure_count", models.PositiveIntegerField(default=0)),
                ("log_id", models.CharField(default=pbp.keys.long_key, max_length=32, unique=True)),
                ("revision", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=150)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("gm", "GM"),
                            ("cogm", "Co-GM"),
                            ("player", "Player"),
                            ("reader", "Reader"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("gone", "Gone"), ("banned", "Banned")],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("muted", models.BooleanField(default=False)),
                ("away", models.BooleanField(default=False)),
                ("roller", models.CharField(default=pbp.keys.short_key, max_length=16)),
                ("commitment", models.CharField(blank=True, max_length=64)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("token", models.CharField(default=pbp.keys.long_key, max_length=32, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("gm", "GM"),
                            ("cogm", "Co-GM"),
                            ("player", "Player"),
                            ("reader", "Reader"),
                        ],
                        max_length=10,
                    ),
                ),
                ("expires", models.DateTimeField()),
                ("revoked", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invites",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=pbp.keys.short_key, max_length=16)),
                ("by_gm", models.BooleanField(default=False)),
                ("verb", models.CharField(max_length=40)),
                ("summary", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                ("session", models.PositiveIntegerField()),
                ("once", models.CharField(blank=True, max_length=64)),
                ("result", models.CharField(blank=True, max_length=64)),
                ("rolled", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("target", models.CharField(max_length=32)),
                ("field", models.CharField(max_length=30)),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="campaigns.event",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["campaign", "kind", "target", "id"],
                        name="campaigns_c_campaig_de2ab5_idx",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=60)),
                ("state", models.JSONField(default=dict)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parties",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "parties",
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "number"), name="party_number")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="seat_number"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "user"), name="one_seat_each"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["campaign", "once"], name="campaigns_e_campaig_19a79c_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["campaign", "id"], name="campaigns_e_campaig_cd1a20_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("summary", ""), _negated=True),
                fields=["campaign", "id"],
                name="logged",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("summary", ""), _negated=True),
                fields=["campaign", "key"],
                name="logged_by_key",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("summary", ""), _negated=True),
                fields=["campaign", "verb", "id"],
                name="logged_by_verb",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("summary", ""), _negated=True),
                fields=["seat", "id"],
                name="logged_by_seat",
            ),
        ),
    ]
