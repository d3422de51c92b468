from django.db import migrations

from pbp.campaigns import erased_seats


def mend(apps, schema_editor):
    erased_seats.mend(apps)
    if schema_editor.connection.vendor == "postgresql":
        # A restore migrates in one transaction, where pending checks would block an ALTER TABLE.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_named_seats"),
        ("characters", "0001_initial"),
        ("moderation", "0002_separate_reports"),
        ("rolls", "0001_initial"),
        ("threads", "0002_named_seats"),
        ("writing", "0001_initial"),
    ]

    operations = [migrations.RunPython(mend, migrations.RunPython.noop)]
