from django.urls import path

from pbp.moderation import view_as, views_gm, views_log, views_queue, views_table

urlpatterns = [
    path("pause/", views_table.pause, name="pause-scene"),
    path("leave/", views_table.leave, name="leave"),
    path("p/<slug:key>/report/", views_table.report, name="report-post"),
    path("gm/posts/<slug:key>/move/", views_gm.move, name="move-post"),
    path("gm/threads/<int:number>/", views_gm.arrange, name="arrange-thread"),
    path("gm/characters/<int:number>/", views_gm.character, name="manage-character"),
    path("gm/characters/<int:number>/standing/", views_gm.standing, name="character-standing"),
    path("gm/status/", views_gm.status, name="campaign-status"),
    path("gm/queue/", views_queue.queue, name="queue"),
    path("gm/reports/<slug:key>/", views_queue.settle_report, name="settle-report"),
    path("gm/requests/<slug:key>/", views_queue.answer_request, name="answer-request"),
    path("gm/log/", views_log.log, name="log"),
    path("gm/log/<slug:key>/undo/", views_log.undo, name="undo"),
    path("gm/members/<int:number>/view/", view_as.start, name="view-as"),
    path("gm/view-as/stop/", view_as.stop, name="stop-viewing-as"),
]
