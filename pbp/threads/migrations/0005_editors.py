import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0003_colour_and_picture'),
        ('threads', '0004_results'),
    ]

    operations = [
        migrations.AddField(
            model_name='part',
            name='editor',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='campaigns.seat'),
        ),
        migrations.AddField(
            model_name='post',
            name='editor',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='campaigns.seat'),
        ),
    ]
