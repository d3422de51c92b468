from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0003_colour_and_picture'),
        ('writing', '0004_sheet_drafts'),
    ]

    operations = [
        migrations.AddField(
            model_name='image',
            name='size',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name='image',
            index=models.Index(condition=models.Q(('size', None)), fields=['id'], name='unmeasured'),
        ),
    ]
