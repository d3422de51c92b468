from django.urls import path

from pbp.web.npcs import adding, library, standing

urlpatterns = [
    path("new/npc/", adding.add, name="quick-npc"),
    path("retire/", standing.retire, name="retire-npcs"),
    path("<int:number>/copy/", adding.copy, name="copy-npc"),
    path("<int:number>/head-count/", standing.head_count, name="head-count"),
    path("<int:number>/keep/", library.keep, name="keep-npc"),
]
