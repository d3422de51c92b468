from django.db import migrations

from pbp.search import index


class Migration(migrations.Migration):
    dependencies = [("search", "0001_word_index")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: index.rebuild(editor.connection), migrations.RunPython.noop
        )
    ]
