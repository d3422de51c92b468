from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from pbp.accounts.models import Policy
from pbp.campaigns import invitations


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        if Policy.current().signup == Policy.Signup.OPEN:
            return True
        return invitations.live().filter(token=request.session.get(invitations.HELD, "")).exists()

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: object, **kwargs: object
    ) -> None:
        if not template.endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, template, *args, **kwargs)
