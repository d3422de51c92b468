from django.db import migrations

from pbp.play import tallies


def fill(apps, schema_editor):
    tallies.fill(apps)
    if schema_editor.connection.vendor == "postgresql":
        # A restore migrates in one transaction, where pending checks would block an ALTER TABLE.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
        ("characters", "0001_initial"),
        ("play", "0001_initial"),
    ]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
