from django.urls import include, path
from django.views.generic import RedirectView

from pbp.web.accounts import (
    address,
    codes,
    discord,
    own_data,
    passkeys,
    signing_in,
    storage,
    views,
)

_to_proof = RedirectView.as_view(pattern_name="account_reauthenticate", query_string=True)

# The names with underscores are allauth's, whose own code leads to them.
urlpatterns = [
    path("settings/", views.settings, name="settings"),
    path("storage/", storage.page, name="storage"),
    path("data.json", own_data.download, name="own-data"),
    path("erase/", own_data.erase, name="erase-account"),
    path("join/<slug:token>/", views.open_signup_link, name="signup-link"),
    path("first-admin/<str:token>/", views.make_first_admin, name="first-admin"),
    path("email/", address.page, name="account_email"),
    path("password/set/", views.set_password, name="account_set_password"),
    path("signing-in/", signing_in.overview, name="mfa_index"),
    path("reauthenticate/", signing_in.prove, name="account_reauthenticate"),
    path("reauthenticate/code/", _to_proof, name="account_request_reauthentication_code"),
    path("reauthenticate/code/confirm/", _to_proof, name="account_confirm_reauthentication_code"),
    path("reauthenticate/passkey/", passkeys.prove, name="mfa_reauthenticate_webauthn"),
    path("reauthenticate/discord/", discord.prove, name="prove-by-discord"),
    path("login/passkey/", passkeys.sign_in, name="mfa_login_webauthn"),
    path("second-step/", passkeys.second_step, name="mfa_authenticate"),
    path("passkeys/add/", passkeys.add, name="mfa_add_webauthn"),
    path("passkeys/<int:number>/", passkeys.change, name="passkey"),
    path("authenticator/", codes.set_up_app, name="mfa_activate_totp"),
    path("authenticator/remove/", codes.remove_app, name="mfa_deactivate_totp"),
    path("recovery-codes/", codes.recovery_codes, name="mfa_view_recovery_codes"),
    path("recovery-codes.txt", codes.download, name="mfa_download_recovery_codes"),
    path("discord/", discord.connection, name="socialaccount_connections"),
    path("discord/login/", discord.sign_in, name="discord_login"),
    path("discord/login/callback/", discord.callback, name="discord_callback"),
    path("discord/signup/", discord.sign_up, name="socialaccount_signup"),
    path("", include("allauth.account.urls")),
]
