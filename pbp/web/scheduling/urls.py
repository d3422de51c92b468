from django.urls import path

from pbp.web.scheduling import views

urlpatterns = [
    path("gm/scheduled/", views.index, name="scheduled-posts"),
    path("gm/scheduled/<slug:scheduled>/", views.edit, name="edit-scheduled"),
    path("gm/scheduled/<slug:scheduled>/settle/", views.settle, name="settle-scheduled"),
]
