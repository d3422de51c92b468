from django.urls import path

from pbp.web.notebook import editor, hiding, history, views

urlpatterns = [
    path("notebook/", views.notebook, name="notebook"),
    path("notebook/new/", editor.new, name="new-page"),
    path("notebook/recap/<int:session>/", editor.recap, name="write-recap"),
    path("notebook/face/<int:number>/", editor.face, name="write-face"),
    path("notebook/character/<int:number>/", editor.notes, name="write-notes"),
    path("notebook/p/<slug:page>/", views.page, name="page"),
    path("notebook/p/<slug:page>/edit/", editor.edit, name="edit-page"),
    path("notebook/p/<slug:page>/hide/", hiding.hide, name="hide-page"),
    path("notebook/p/<slug:page>/keep/", views.keep, name="keep-page"),
    path("notebook/p/<slug:page>/history/", history.history, name="page-history"),
    path("notebook/p/<slug:page>/history/<slug:version>/", history.version, name="page-version"),
]
