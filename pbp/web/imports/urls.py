from django.urls import path

from pbp.web.imports import views

urlpatterns = [path("imported/", views.names, name="my-imported-names")]
