from django.urls import include, path

from pbp.web.accounts import address, discord, own_data, storage, views

urlpatterns = [
    path("settings/", views.settings, name="settings"),
    path("storage/", storage.page, name="storage"),
    path("data.json", own_data.download, name="own-data"),
    path("erase/", own_data.erase, name="erase-account"),
    path("join/<slug:token>/", views.open_signup_link, name="signup-link"),
    path("first-admin/<str:token>/", views.make_first_admin, name="first-admin"),
    path("email/", address.page, name="account_email"),
    path("discord/", discord.connection, name="socialaccount_connections"),
    path("", include("allauth.account.urls")),
]
