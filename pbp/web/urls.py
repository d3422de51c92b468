from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from pbp.web import home, reports, search
from pbp.web.campaigns import joining
from pbp.web.campaigns import views as campaigns
from pbp.web.npcs import library
from pbp.web.posts import images
from pbp.web.story import views as story

in_a_campaign: list[URLPattern | URLResolver] = [
    path("", include("pbp.web.threads.urls")),
    path("", include("pbp.web.play.urls")),
    path("", include("pbp.web.rolls.urls")),
    path("", include("pbp.web.posts.urls")),
    path("", include("pbp.web.campaigns.urls")),
    path("notebook/", include("pbp.web.links.urls")),
    path("", include("pbp.web.notebook.urls")),
    path("", include("pbp.web.handouts.urls")),
    path("", include("pbp.web.private_notes.urls")),
    path("", include("pbp.web.maps.urls")),
    path("", include("pbp.web.memory.urls")),
    path("", include("pbp.web.polls.urls")),
    path("", include("pbp.web.reactions.urls")),
    path("", include("pbp.web.scheduling.urls")),
    path("", include("pbp.web.imports.urls")),
    path("p/<slug:key>/report/", reports.report, name="report-post"),
    path("notebook/p/<slug:page>/report/", reports.report_page, name="report-page"),
    path("maps/<slug:map>/report/", reports.report_map, name="report-map"),
    path("story/", story.story, name="story"),
    path("characters/", include("pbp.web.characters.urls")),
    path("characters/", include("pbp.web.npcs.urls")),
    path("characters/", include("pbp.web.faces.urls")),
    path("search/", search.search, name="search"),
    path("gm/", include("pbp.web.gm.urls")),
]

urlpatterns = [
    path("c/<slug:slug>/", include(in_a_campaign)),
    path("", home.home, name="home"),
    path("healthz", home.healthz, name="healthz"),
    path("new/", campaigns.start, name="start-campaign"),
    path("recruiting/", joining.recruiting, name="recruiting"),
    path("recruiting/<slug:slug>/", joining.join, name="join"),
    path("pictures/<slug:slug>/<slug:key>/", images.campaign_picture, name="campaign-picture"),
    path("invite/<slug:token>/", joining.accept, name="accept-invite"),
    path("library/", library.shelves, name="library"),
    path("library/<slug:key>/", library.entry, name="library-entry"),
    path("notices/", include("pbp.web.notices.urls")),
    path("", include("pbp.web.push.urls")),
    path("accounts/", include("pbp.web.accounts.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "pbp.web.errors.bad_request"
handler404 = "pbp.web.errors.not_found"
handler500 = "pbp.web.errors.server_error"
