from django.urls import path

from pbp.web.memory import bookmarks, recaps, since

urlpatterns = [
    path("since/", since.since, name="since"),
    path("since/dismiss/", since.dismiss, name="dismiss-since"),
    path("recaps/", recaps.index, name="recaps"),
    path("bookmarks/", bookmarks.bookmarks, name="bookmarks"),
]
