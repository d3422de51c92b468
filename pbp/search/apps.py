from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

from pbp.search import index


class SearchConfig(AppConfig):
    name = "pbp.search"

    def ready(self) -> None:
        post_migrate.connect(index.mend, sender=apps.get_app_config("threads"))
