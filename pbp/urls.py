from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from pbp.campaigns import views as campaigns
from pbp.campaigns import views_members as members
from pbp.moderation import views_table as moderation
from pbp.pages import views as pages
from pbp.search import views as search
from pbp.story import views as story

at_the_table: list[URLPattern | URLResolver] = [
    path("", include("pbp.threads.urls")),
    path("", include("pbp.play.urls")),
    path("", include("pbp.rolls.urls")),
    path("", include("pbp.turns.urls")),
    path("", include("pbp.writing.urls")),
    path("", include("pbp.campaigns.urls")),
    path("", include("pbp.moderation.urls")),
    path("story/", story.story, name="story"),
    path("characters/", include("pbp.characters.urls")),
    path("search/", search.search, name="search"),
    path("gm/", include("pbp.gm.urls")),
]

urlpatterns = [
    path("c/<slug:slug>/", include(at_the_table)),
    path("", pages.home, name="home"),
    path("healthz", pages.healthz, name="healthz"),
    path("new/", campaigns.start, name="start-campaign"),
    path("recruiting/", moderation.recruiting, name="recruiting"),
    path("recruiting/<slug:slug>/", moderation.join, name="join"),
    path("invite/<slug:token>/", members.accept, name="accept-invite"),
    path("", include("pbp.notices.urls")),
    path("accounts/", include("pbp.accounts.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "pbp.pages.errors.bad_request"
handler404 = "pbp.pages.errors.not_found"
handler500 = "pbp.pages.errors.server_error"
