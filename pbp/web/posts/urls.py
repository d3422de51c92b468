from django.urls import path

from pbp.web.posts import drafts, images, mentions, secrets, views

urlpatterns = [
    path("p/<slug:key>/menu/", views.menu, name="post-menu"),
    path("p/<slug:key>/quote/", views.quote, name="quote-post"),
    path("p/<slug:key>/edit/", views.edit, name="edit-post"),
    path("p/<slug:key>/history/", views.history, name="post-history"),
    path("p/<slug:key>/delete/", views.delete, name="delete-post"),
    path("p/<slug:key>/hide/", views.hide, name="hide-post"),
    path("p/<slug:key>/restore/", views.restore, name="restore-post"),
    path("p/<slug:key>/secrets/", secrets.reveal, name="reveal-secret"),
    path("characters/<int:number>/secrets/", secrets.grant, name="grant-secrets"),
    path("characters/<int:number>/portrait/", images.portrait, name="portrait"),
    path("i/new/", images.upload, name="upload-image"),
    path("i/<slug:key>/", images.fetch, name="image"),
    path("draft/", drafts.draft, name="draft"),
    path("drafts/", drafts.unsent, name="drafts"),
    path("names/", mentions.names, name="mentionable"),
    path("formatting/", drafts.formatting, name="formatting"),
]
