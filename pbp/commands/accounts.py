"""`pbp admin`."""

from __future__ import annotations

import argparse

from games.refusal import Refusal
from pbp.commands.site import existing_site, say


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "make an account an admin, and print a link that resets its password"
    command = commands.add_parser("admin", help=summary)
    command.add_argument("name", metavar="NAME")
    command.set_defaults(run=make_admin)


def make_admin(args: argparse.Namespace) -> int:
    with existing_site():
        from django.conf import settings

        from pbp import links
        from pbp.accounts import names
        from pbp.accounts.models import User
        from pbp.web.accounts import resets

        name = names.existing(args.name) if args.name.isprintable() else None
        if name is None:
            raise Refusal(f"No account has the username {args.name!r}. Sign up on the site first.")
        user = User.objects.get(username=name)
        reinstated = "" if user.is_active else ", and is no longer suspended"
        user.is_active = user.is_staff = user.is_superuser = True
        user.save(update_fields=["is_active", "is_staff", "is_superuser"])
        print(f"{name} is an admin{reinstated}.")
        print("This link lets whoever holds it choose their password, once, within three days:")
        print(f"  {links.site()}{resets.link(user)}")
        if warning := resets.warning(user):
            print(warning)
        if not settings.SITE_URL:
            say("PBP_URL is not set. If the site is at another address or port, change the link’s.")
    return 0
