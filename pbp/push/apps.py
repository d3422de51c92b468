from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class PushConfig(AppConfig):
    name = "pbp.push"

    def ready(self) -> None:
        from pbp.accounts.backends import session_key_changed
        from pbp.push import devices

        user_logged_out.connect(devices.end_on_signing_out)
        session_key_changed.connect(devices.follow_session)
