from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

from pbp.limits import counting


class LimitsConfig(AppConfig):
    name = "pbp.limits"

    def ready(self) -> None:
        pre_migrate.connect(counting.before_migrating, sender=self)
        post_migrate.connect(counting.after_migrating, sender=self)
