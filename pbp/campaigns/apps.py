import logging

from django.apps import AppConfig

from games import packages

logger = logging.getLogger(__name__)


class CampaignsConfig(AppConfig):
    name = "pbp.campaigns"

    def ready(self) -> None:
        for package in packages.installed():
            if package.fault:
                logger.error("The package %s added no game. %s", package, package.fault)
