from django.urls import include, path

from pbp.accounts import views, views_data

urlpatterns = [
    path("settings/", views.settings, name="settings"),
    path("data.json", views_data.download, name="own-data"),
    path("erase/", views_data.erase, name="erase-account"),
    path("join/<slug:token>/", views.open_signup_link, name="signup-link"),
    path("first-admin/<str:token>/", views.make_first_admin, name="first-admin"),
    path("", include("allauth.account.urls")),
]
