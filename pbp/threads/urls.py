from django.urls import path

from pbp.threads import views, views_keeping, views_reply

urlpatterns = [
    path("t/<int:number>/", views.thread, name="thread"),
    path("t/<int:number>/poll/", views.poll, name="poll"),
    path("t/<int:number>/reply/", views_reply.reply, name="reply"),
    path("t/<int:number>/read/", views.mark_read, name="mark-read"),
    path("read/", views.mark_read, name="mark-all-read"),
    path("gm/threads/<int:number>/notes/", views_keeping.notes, name="thread-notes"),
    path("gm/threads/<int:number>/readers/", views_keeping.readers, name="thread-readers"),
    path("t/new/", views.start, name="start-thread"),
    path("p/<slug:key>/", views.permalink, name="post"),
]
