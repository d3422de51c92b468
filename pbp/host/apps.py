from django.contrib.admin import apps


class HostAdmin(apps.AdminConfig):
    default_site = "pbp.host.site.HostSite"
