from importlib import import_module

from django.contrib.admin import apps

PAGES = ("accounts", "campaigns", "characters", "reports", "rolls", "storage", "threads")


class HostAdmin(apps.AdminConfig):
    default_site = "pbp.web.admin.site.HostSite"

    def ready(self) -> None:
        super().ready()
        for name in PAGES:  # Django itself looks only in each app's `admin`
            import_module(f"pbp.web.admin.{name}")
