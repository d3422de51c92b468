"""The walks' site has no Discord. `test_discord_sign_in.py` has the pages that need it."""

from allauth.mfa.models import Authenticator

from tests.web.authenticators import Passkey, proved, set_up_app
from tests.web.roles import NOBODY, SIGNED_IN

WHO = [
    (NOBODY, "socialaccount_connections socialaccount_signup discord_login discord_callback"),
    (NOBODY, "prove-by-discord"),
    # Signed out, these lead to the sign-in page unless they are sent a passkey or a code.
    (SIGNED_IN, "mfa_login_webauthn mfa_authenticate"),
    (
        SIGNED_IN,
        """mfa_index mfa_reauthenticate_webauthn mfa_add_webauthn passkey mfa_activate_totp
        mfa_deactivate_totp mfa_view_recovery_codes mfa_download_recovery_codes""",
    ),
]


def furnish(furnished):
    proved(furnished.table.gm.client)


def mark(marked):
    Passkey("testserver").add(marked.gm.client, marked.mark("passkey"))
    set_up_app(marked.gm.client)
    proved(marked.player.client)


def addresses(table):
    passkeys = Authenticator.objects.filter(type=Authenticator.Type.WEBAUTHN)
    return [f"/accounts/passkeys/{passkey.pk}/" for passkey in passkeys]
