from django.urls import include, path

from pbp.accounts import views

urlpatterns = [
    path("settings/", views.settings, name="settings"),
    path("first-admin/<str:token>/", views.make_first_admin, name="first-admin"),
    path("", include("allauth.account.urls")),
]
