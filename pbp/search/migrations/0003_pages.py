from django.db import migrations

from pbp.search import index


class Migration(migrations.Migration):
    dependencies = [("search", "0002_marks_are_letters"), ("notebook", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: index.create(editor.connection, index.PAGES),
            lambda apps, editor: index.drop(editor.connection, index.PAGES),
        )
    ]
