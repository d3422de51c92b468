from django.urls import path

from pbp.web.private_notes import views

urlpatterns = [path("notebook/private/", views.notes, name="private-notes")]
