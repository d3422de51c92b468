from django.db import models

from pbp.search.passages import indexed


class WordsField(models.TextField[str, str]):
    """Its row's `text` as the search index reads it, worked out whenever the row is written."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        return indexed(*map(model_instance.serializable_value, ("text", "html")))
