from django.urls import path

from pbp.web.links import views

urlpatterns = [
    path("named/", views.named, name="named"),
]
