from django.urls import path

from pbp.writing import views_posts

urlpatterns = [
    path("p/<slug:key>/menu/", views_posts.menu, name="post-menu"),
]
