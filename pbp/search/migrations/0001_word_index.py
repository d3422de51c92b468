from django.db import migrations

from pbp.search import index


class Migration(migrations.Migration):
    dependencies = [("threads", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: index.create(editor.connection),
            lambda apps, editor: index.drop(editor.connection),
        )
    ]
