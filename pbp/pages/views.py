from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from pbp import access


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if request.user.pk is None:
        return render(request, "pages/welcome.html")
    seats = access.seats_of(request.user.pk).select_related("campaign").order_by("campaign__name")
    return render(request, "pages/home.html", {"seats": seats})


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")
