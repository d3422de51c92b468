from django.urls import path

from pbp.gm import views
from pbp.transfer.views import export

urlpatterns = [
    path("", views.panels, name="gm"),
    path("close/", views.close_session, name="close-session"),
    path("close/preview/", views.preview_close, name="preview-close"),
    path("export/", export, name="export-campaign"),
]
