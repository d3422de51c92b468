from django.urls import path

from pbp.notices import views

urlpatterns = [
    path("notices/", views.index, name="notices"),
    path("notices/mail/", views.by_mail, name="notices-by-mail"),
    path("notices/stop/<slug:token>/", views.unsubscribe, name="unsubscribe"),
    path("c/<slug:slug>/gm/discord/", views.discord, name="discord"),
    path("c/<slug:slug>/gm/discord/disconnect/", views.disconnect, name="disconnect-discord"),
]
