from django.urls import path

from pbp.writing import views_drafts, views_images, views_posts, views_secrets

urlpatterns = [
    path("p/<slug:key>/menu/", views_posts.menu, name="post-menu"),
    path("p/<slug:key>/quote/", views_posts.quote, name="quote-post"),
    path("p/<slug:key>/edit/", views_posts.edit, name="edit-post"),
    path("p/<slug:key>/history/", views_posts.history, name="post-history"),
    path("p/<slug:key>/delete/", views_posts.delete, name="delete-post"),
    path("p/<slug:key>/hide/", views_posts.hide, name="hide-post"),
    path("p/<slug:key>/restore/", views_posts.restore, name="restore-post"),
    path("p/<slug:key>/secrets/", views_secrets.reveal, name="reveal-secret"),
    path("characters/<int:number>/secrets/", views_secrets.grant, name="grant-secrets"),
    path("characters/<int:number>/portrait/", views_images.portrait, name="portrait"),
    path("i/new/", views_images.upload, name="upload-image"),
    path("i/<slug:key>/", views_images.fetch, name="image"),
    path("draft/", views_drafts.draft, name="draft"),
    path("drafts/", views_drafts.unsent, name="drafts"),
    path("formatting/", views_drafts.formatting, name="formatting"),
    path("roll-words/", views_drafts.roll_words, name="roll-words"),
]
