from django.urls import path

from pbp.web.threads import asks, live, notebook, reply, views

urlpatterns = [
    path("t/<int:number>/", views.thread, name="thread"),
    path("t/<int:number>/poll/", views.poll, name="poll"),
    path("t/<int:number>/side/", live.side, name="side"),
    path("t/<int:number>/notebook/", notebook.contents, name="side-notebook"),
    path("t/<int:number>/tabs/", live.tabs, name="tabs"),
    path("t/<int:number>/reply/", reply.reply, name="reply"),
    path("t/<int:number>/read/", views.mark_read, name="mark-read"),
    path("t/<int:number>/seen/", views.mark_seen, name="mark-seen"),
    path("read/", views.mark_read, name="mark-all-read"),
    path("t/new/", views.start, name="start-thread"),
    path("p/<slug:key>/", views.permalink, name="post"),
    path("p/<slug:key>/ask/", asks.ask, name="ask"),
    path("p/<slug:key>/ask/pass/", asks.pass_on, name="pass-on-ask"),
    path("p/<slug:key>/ask/withdraw/", asks.withdraw, name="withdraw-ask"),
]
