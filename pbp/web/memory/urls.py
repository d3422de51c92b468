from django.urls import path

from pbp.web.memory import bookmarks, since

urlpatterns = [
    path("since/", since.since, name="since"),
    path("since/dismiss/", since.dismiss, name="dismiss-since"),
    path("bookmarks/", bookmarks.bookmarks, name="bookmarks"),
]
