from django.urls import path

from pbp.web.handouts import downloads

urlpatterns = [
    path("pdf/<slug:pdf>/", downloads.download, name="pdf"),
]
