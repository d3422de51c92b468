from django.urls import path

from pbp.threads import views, views_reply

urlpatterns = [
    path("t/<int:number>/", views.thread, name="thread"),
    path("t/<int:number>/poll/", views.poll, name="poll"),
    path("t/<int:number>/reply/", views_reply.reply, name="reply"),
    path("t/new/", views.start, name="start-thread"),
    path("p/<slug:key>/", views.permalink, name="post"),
]
