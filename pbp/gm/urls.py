from django.urls import path

from pbp.gm import views

urlpatterns = [
    path("", views.panels, name="gm"),
    path("close/", views.close_session, name="close-session"),
    path("close/preview/", views.preview_close, name="preview-close"),
]
