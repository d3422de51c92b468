"""What allauth asks of the site about passkeys and codes."""

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError
from django.http.request import split_domain_port

from pbp.accounts import sealing
from pbp.accounts.models import User

_KEY_CHANGED = (
    "This site’s key has changed, so it cannot check your codes. "
    "Use a passkey, or ask the site’s admin for a reset link."
)


class SecondStep(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultMFAAdapter.error_messages,
        "incorrect_code": "That code is wrong, or has been used.",
    }

    def encrypt(self, text: str) -> str:
        return sealing.seal(text)

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return sealing.unseal(encrypted_text)
        except sealing.KeyChanged:
            raise ValidationError(_KEY_CHANGED, code="key_changed") from None

    def get_totp_label(self, user: User) -> str:
        return user.username

    def get_totp_issuer(self) -> str:
        """Apps take a colon for the end of the issuer."""
        host = split_domain_port(self.request.get_host())[0]
        return "pbp" if ":" in host else host

    def build_totp_svg(self, url: str) -> str:
        """For the page itself, since the CSP allows no `data:` picture. White in the dark too."""
        import qrcode
        from qrcode.image.svg import SvgPathFillImage

        return str(qrcode.make(url, image_factory=SvgPathFillImage).to_string(encoding="unicode"))

    def get_public_key_credential_user_entity(self, user: User) -> dict[str, object]:
        return {**super().get_public_key_credential_user_entity(user), "name": user.username}

    def generate_authenticator_name(self, user: User, type: Authenticator.Type) -> str:
        taken = {each.data["name"] for each in Authenticator.objects.filter(user=user, type=type)}
        names = (f"Passkey {number}" for number in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)
