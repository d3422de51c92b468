from django.urls import path

from pbp.web.links import views

urlpatterns = [
    path("named/", views.follow, name="named"),
    path("names/", views.names, name="link-names"),
    path("mentions/", views.mentions, name="mentioned-in"),
    path("search/", views.search, name="search-notebook"),
]
