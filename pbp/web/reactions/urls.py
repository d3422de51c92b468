from django.urls import path

from pbp.web.reactions import views

urlpatterns = [path("p/<slug:key>/react/", views.react, name="react")]
