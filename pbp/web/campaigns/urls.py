from django.urls import path

from pbp.web.campaigns import joining, views

urlpatterns = [
    path("", views.front, name="campaign"),
    path("pause/", views.pause, name="pause-scene"),
    path("leave/", joining.leave, name="leave"),
]
