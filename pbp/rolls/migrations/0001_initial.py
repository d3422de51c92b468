import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
        ("threads", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Log",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="campaigns.campaign",
                    ),
                ),
                ("private_key", models.CharField(max_length=64)),
                ("length", models.PositiveIntegerField(default=0)),
                ("head", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Seed",
            fields=[
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="campaigns.seat",
                    ),
                ),
                ("secret", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("n", models.PositiveIntegerField()),
                ("prev", models.CharField(max_length=64)),
                ("time", models.CharField(max_length=20)),
                ("kind", models.CharField(max_length=6)),
                ("roller", models.CharField(max_length=16)),
                ("next", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("sig", models.CharField(max_length=128)),
                ("body", models.TextField()),
                ("audience", models.TextField(blank=True)),
                ("parent", models.PositiveIntegerField(null=True)),
                ("voided", models.BooleanField(default=False)),
                ("revealed", models.BooleanField(default=False)),
                ("form", models.CharField(blank=True, default="", max_length=64)),
                ("withheld", models.BooleanField(default=False)),
                ("captions", models.JSONField(default=list)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to="threads.post",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [
                    models.Index(
                        fields=["campaign", "post"], name="rolls_entry_campaig_cf562e_idx"
                    ),
                    models.Index(
                        fields=["campaign", "next", "n"], name="rolls_entry_campaig_49b4c1_idx"
                    ),
                    models.Index(
                        fields=["campaign", "parent", "n"], name="rolls_entry_campaig_4f14d7_idx"
                    ),
                    models.Index(
                        fields=["campaign", "kind", "n"], name="rolls_entry_campaig_077167_idx"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "n"), name="entry_number")
                ],
            },
        ),
    ]
