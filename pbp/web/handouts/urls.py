from django.urls import path

from pbp.web.handouts import downloads, random_tables, showing

urlpatterns = [
    path("pdf/<slug:pdf>/", downloads.download, name="pdf"),
    path("notebook/p/<slug:page>/roll/", random_tables.roll, name="roll-table"),
    path("notebook/p/<slug:page>/show/", showing.show, name="show-page"),
    path("p/<slug:key>/pages/", showing.linked, name="show-linked-pages"),
]
