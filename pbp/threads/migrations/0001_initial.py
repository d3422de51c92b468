import django.db.models.deletion
import django.utils.timezone
import pbp.keys
import pbp.search.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
        ("characters", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, default=pbp.keys.short_key, max_length=16)),
                ("seq", models.PositiveIntegerField()),
                ("audience", models.TextField(blank=True)),
                ("speaker", models.CharField(blank=True, max_length=80)),
                ("proxy", models.BooleanField(default=False)),
                ("procedure", models.PositiveIntegerField(null=True)),
                ("source", models.TextField(blank=True)),
                ("names", models.JSONField(default=dict)),
                ("edits", models.JSONField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[("live", "Live"), ("deleted", "Deleted"), ("hidden", "Hidden")],
                        default="live",
                        max_length=10,
                    ),
                ),
                ("created", models.DateTimeField()),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="campaigns.event",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("prose", "Prose"), ("line", "Line"), ("stub", "Stub")],
                        default="prose",
                        max_length=5,
                    ),
                ),
                ("audience", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("current", models.BooleanField(default=True)),
                ("html", models.TextField()),
                ("text", models.TextField(blank=True)),
                ("words", pbp.search.fields.WordsField(blank=True, default="", editable=False)),
                ("excerpt", models.CharField(blank=True, max_length=300)),
                ("secret", models.PositiveIntegerField(null=True)),
                ("within", models.JSONField(default=list)),
                ("mentions", models.JSONField(default=list)),
                ("characters", models.JSONField(default=list)),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="threads.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.CharField(max_length=120)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("scene", "In-character scene"),
                            ("talk", "Out-of-character talk"),
                        ],
                        default="scene",
                        max_length=10,
                    ),
                ),
                ("audience", models.TextField(blank=True)),
                ("locked", models.BooleanField(default=False)),
                ("pinned", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("notes", models.TextField(blank=True, default="")),
                ("notes_html", models.TextField(blank=True, default="")),
                ("length", models.PositiveIntegerField(default=0)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="threads",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="threads",
                        to="campaigns.party",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="post",
            name="thread",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="posts",
                to="threads.thread",
            ),
        ),
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("read", models.PositiveBigIntegerField()),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.seat",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bookmarks",
                        to="threads.thread",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="thread",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="thread_number"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["thread", "seq"], name="threads_pos_thread__7abe41_idx"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["thread", "id"], name="threads_pos_thread__6ed723_idx"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["seat", "created"], name="threads_pos_seat_id_4941e7_idx"),
        ),
        migrations.AddConstraint(
            model_name="bookmark",
            constraint=models.UniqueConstraint(fields=("seat", "thread"), name="one_bookmark"),
        ),
    ]
