from django.urls import path

from pbp.web.campaigns import joining, views, visits

urlpatterns = [
    path("", views.front, name="campaign"),
    path("pause/", views.pause, name="pause-scene"),
    path("t/<int:number>/my-move/", visits.my_move, name="my-move"),
    path("t/<int:number>/onward/", visits.onward, name="onward"),
    path("leave/", joining.leave, name="leave"),
]
