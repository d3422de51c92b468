"""The floor: a bare, signed-in Django page of 25 stored rows, on the same server as pbp.

    python tests/bench/floor.py FOLDER

Prints its port and session cookie, then serves. `/` is the page; `/insert/` adds one row durably.
Its database is in FOLDER, unless DATABASE_URL names an empty one.
"""

import json
import os
import sys
from pathlib import Path

import django
import environ
from django.conf import settings

URL = os.environ.get("DATABASE_URL")
SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": Path(sys.argv[1]) / "floor.sqlite3",
    "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"},
}

settings.configure(
    SECRET_KEY="only for a benchmark on loopback",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    SESSION_COOKIE_NAME="floor",
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
    DATABASES={
        "default": {**(environ.Env.db_url_config(URL) if URL else SQLITE), "CONN_MAX_AGE": 600}
    },
)
django.setup()

from django.contrib.auth.decorators import login_required  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.db import connection, models  # noqa: E402
from django.http import HttpResponse  # noqa: E402
from django.template import Context, Engine  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import path  # noqa: E402
from waitress.server import create_server  # noqa: E402

TEXT = f"<p>{'lantern and rope, ' * 17}</p>" * 3
PAGE = Engine().from_string(
    "<title>{{ user.username }}</title>{% for row in rows %}<article id='{{ row.pk }}'>"
    "<b>{{ row.author }}</b> {{ row.written|date:'Y-m-d H:i' }} {{ row.text|safe }}</article>"
    "{% endfor %}"
)


class Row(models.Model):
    author = models.CharField(max_length=40, default="someone")
    written = models.DateTimeField(auto_now_add=True)
    text = models.TextField(default=TEXT)

    class Meta:
        app_label = "floor"

    def __str__(self):
        return self.author


@login_required
def page(request):
    rows = Row.objects.filter(pk__lte=25).order_by("pk")
    return HttpResponse(PAGE.render(Context({"user": request.user, "rows": rows})))


def insert(request):
    Row.objects.create()
    return HttpResponse("added")


urlpatterns = [path("", page), path("insert/", insert), path("empty/", lambda _: HttpResponse("-"))]

if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    Row.objects.bulk_create(Row() for _ in range(25))
    client = Client()
    client.force_login(User.objects.create(username="reader"))
    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    cookie = f"floor={client.cookies['floor'].value}"
    print(json.dumps({"port": int(server.effective_port), "cookie": cookie}), flush=True)
    server.run()
