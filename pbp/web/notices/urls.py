from django.urls import path

from pbp.web.notices import pings, views

urlpatterns = [
    path("", views.index, name="notices"),
    path("mail/", views.by_mail, name="notices-by-mail"),
    path("discord/", pings.choose, name="discord-pings"),
    path("stop/<slug:token>/", views.unsubscribe, name="unsubscribe"),
]
