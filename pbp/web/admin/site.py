from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from pbp import files
from pbp.channels import mail, mail_server
from pbp.moderation.models import Report
from pbp.queries import missing_games
from pbp.upkeep.models import NightlyBackup


class HostSite(admin.AdminSite):
    """It has no sign-in or password page of its own: the site's are rate-limited."""

    site_header = site_title = "pbp admin"
    index_title = "Looking after the site"
    enable_nav_sidebar = False
    empty_value_display = "—"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Other packages' pages (groups, addresses) serve none of the host's tasks."""
        if admin_class.__module__.startswith("pbp."):
            super().register(model_or_iterable, admin_class, **options)

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and request.user.is_superuser

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def absent_for_others(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if self.has_permission(request):
                return guarded(request, *args, **kwargs)
            return self._turn_away(request, request.get_full_path())

        return absent_for_others

    def _turn_away(self, request: HttpRequest, back: str) -> HttpResponse:
        if request.user.is_authenticated:
            raise Http404
        return redirect_to_login(back)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:index")
        return self._turn_away(request, "/admin/")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        waiting = Report.objects.filter(for_host=True, open=True).count()
        trouble = mail_server.trouble() if settings.MAIL else ""
        context = {
            "open_reports": waiting,
            "missing_games": missing_games.for_the_host(missing_games.campaigns()),
            "mail_trouble": trouble,
            "mail_waiting": mail.count_waiting() if trouble else 0,
            "backup": NightlyBackup.objects.first(),
            "nightly": settings.NIGHTLY_BACKUPS,
            "in_bucket": files.in_bucket(),
            "uploads": settings.MEDIA_ROOT,
        }
        return super().index(request, context)
