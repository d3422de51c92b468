from django.urls import path

from pbp.web.polls import views

urlpatterns = [
    path("p/<slug:key>/add-poll/", views.add, name="add-post-poll"),
    path("polls/new/", views.fields, name="post-poll-fields"),
    path("polls/<slug:post_poll>/vote/<int:option>/", views.vote, name="vote"),
    path("polls/<slug:post_poll>/close/", views.close, name="close-post-poll"),
]
