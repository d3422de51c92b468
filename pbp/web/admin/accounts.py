from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import capfirst

from games.fields import fold
from games.refusal import Refusal
from games.words import count
from pbp.accounts import ways_in
from pbp.accounts.models import Policy, SignupLink, User
from pbp.actions.accounts import erasing
from pbp.push.models import Device
from pbp.web.accounts import resets
from pbp.web.admin.read_only import ReadOnly, Task, links_to


def _set(request: HttpRequest, user: User, said: str, **values: bool) -> str:
    if user == request.user:
        raise Refusal("You cannot do that to your own account.")
    User.objects.filter(pk=user.pk).update(**values)
    return f"{user} {said}."


def _suspend(request: HttpRequest, user: User) -> str:
    said = _set(request, user, "is suspended", is_active=False)
    Device.objects.filter(user=user).delete()
    return said


def _to_copy(request: HttpRequest, words: str, path: str) -> str:
    address = request.build_absolute_uri(path)
    return render_to_string("admin/_to_copy.html", {"words": words, "address": address})


def _reset_link(request: HttpRequest, user: User) -> str:
    words = f"Give this link to {user} alone:"
    if warning := resets.warning(user):
        words = f"Give this link to {user} alone. {warning}"
    return _to_copy(request, words, resets.link(user))


def _erase(request: HttpRequest, user: User, typed: str) -> str:
    if user == request.user:
        raise Refusal("Erase your own account from its settings page.")
    if fold(typed) != fold(user.username):
        raise Refusal("That is not this account’s username.")
    erasing.erase(user)
    return "The account is erased."


class Standing(admin.SimpleListFilter):
    title = parameter_name = "standing"
    found = {"suspended": Q(is_active=False), "admins": Q(is_superuser=True)}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(key, key.title()) for key in self.found]

    def queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> QuerySet[User]:
        return queryset.filter(self.found.get(self.value() or "", Q()))


@admin.register(User)
class UserAdmin(ReadOnly):
    list_display = ["username", "standing", "address", "last_login"]
    list_filter = [Standing]
    search_fields = ["username", "email", "emailaddress__email"]
    search_help_text = "Part of a username or an e-mail address."
    fields = [
        "username",
        "address",
        "standing",
        "signs_in_with",
        "date_joined",
        "last_login",
        "campaigns",
    ]
    tasks = [
        Task(
            "reset",
            "Issue a reset link",
            "The link lets whoever holds it choose a new password. It works once, for three days. "
            "Using it also removes any passkeys, authenticator app, recovery codes and Discord "
            "connection, so it gets back in someone who has lost their phone, and shuts that "
            "phone out. Be sure who is asking.",
            _reset_link,
        ),
        Task(
            "suspend",
            "Suspend",
            "They are signed out at once, cannot sign in and get no mail. Nothing is deleted. "
            "Their games go on as if they were away. "
            "To give a campaign of theirs a new GM, open another member’s seat in it.",
            _suspend,
            lambda user: user.is_active,
        ),
        Task(
            "reinstate",
            "Reinstate",
            "They can sign in again, and still have their seats.",
            lambda request, user: _set(request, user, "is reinstated", is_active=True),
            lambda user: not user.is_active,
        ),
        Task(
            "promote",
            "Make an admin",
            "They can do all that you can here.",
            lambda request, user: _set(
                request, user, "is an admin", is_staff=True, is_superuser=True
            ),
            lambda user: not user.is_superuser,
        ),
        Task(
            "demote",
            "Unmake an admin",
            "They keep their account and their seats.",
            lambda request, user: _set(
                request, user, "is no longer an admin", is_staff=False, is_superuser=False
            ),
            lambda user: user.is_superuser,
        ),
        Task(
            "erase",
            "Erase",
            "This cannot be undone. Their posts and rolls stay, by a “former member”. A campaign "
            "that they run passes to its first co-GM or player, or ends if it has neither.",
            _erase,
            question="Type the username to confirm",
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("emailaddress_set")

    @admin.display(description="E-mail address")
    def address(self, user: Any) -> str:
        """`User.email` is empty while a new address waits to be confirmed."""
        held = sorted(user.emailaddress_set.all(), key=lambda each: each.pk)
        shown = [
            each.email + (" (not confirmed)" if settings.MAIL and not each.verified else "")
            for each in held
        ]
        return ", ".join(shown) or user.email or self.get_empty_value_display()

    def standing(self, user: User) -> str:
        return "Suspended" if not user.is_active else "Admin" if user.is_superuser else "Member"

    def signs_in_with(self, user: User) -> str:
        ways = ways_in.of(user)
        held = {
            "a password": ways.password,
            "Discord": ways.by_discord,
            count(len(ways.passkeys), "passkey"): ways.passkeys,
            "an authenticator app": ways.app,
        }
        return (
            capfirst(", ".join(way for way in held if held[way])) or "Nothing: issue a reset link"
        )

    def campaigns(self, user: User) -> str:
        seats = user.seats.select_related("campaign").order_by("-pk")[:50]
        rows = (
            (seat, seat.campaign, f"{seat.get_role_display()}, {seat.status}") for seat in seats
        )
        return links_to(rows, in_lines=True)


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin[Policy]):
    radio_fields = {"signup": admin.VERTICAL}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Policy:
        return Policy.current()

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        context |= {"title": "Sign-up policy", "subtitle": None, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kw)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:accounts_policy_change", Policy.current().pk)


def _withdraw(request: HttpRequest, link: SignupLink) -> str:
    link.delete()
    return "The link no longer works."


@admin.register(SignupLink)
class SignupLinkAdmin(ReadOnly):
    list_display = ["note", "expires"]
    search_fields = ["note"]
    tasks = [Task("withdraw", "Withdraw", "Nobody can sign up with it after this.", _withdraw)]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["note", "expires"] if obj else ["note"]

    def response_add(self, request: HttpRequest, obj: SignupLink, *args: Any) -> HttpResponse:
        path = reverse("signup-link", args=[obj.token])
        self.message_user(request, _to_copy(request, "It works once, for two weeks:", path))
        return redirect("admin:accounts_signuplink_changelist")
