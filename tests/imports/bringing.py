"""Importing as a GM does, through the pages."""

import html
import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from pbp.imports.models import Import
from pbp.transfer.old_games.working import work_on_imports
from tests.other_sites import samples

PAGE = "gm/import/"


def forum(*numbers, author="Ada_77", **options):
    """A page of a thread that starts open to all."""
    posts = (samples.Post(n, author, f"Old words {n}.") for n in numbers)
    return samples.phpbb_page(*posts, **options)


def work(now=None):
    work_on_imports(now or timezone.now())


def upload(person, *contents, ending="html"):
    files = [
        SimpleUploadedFile(f"saved{n}.{ending}", each.encode() if isinstance(each, str) else each)
        for n, each in enumerate(contents)
    ]
    return person.form("upload", PAGE).send(files=files)


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<main")[2])).split())


def preview(table, *contents, **options):
    assert upload(table.gm, *contents, **options).status_code == 302
    work()
    return words(table.gm.read(PAGE))


def press(person, button):
    return person.form("decide", PAGE).pressing(button).send()


def bring(table, *contents, **options):
    preview(table, *contents, **options)
    press(table.gm, "confirm")
    work()
    return Import.objects.filter(campaign=table.campaign, whole=True, job=None).latest("pk")


def remove(table, imported):
    table.gm.form("remove", f"{PAGE}{imported.key}/remove/").send()
    work()


def offer(table, imported, author, owner):
    """`owner` is a seat's number, and perhaps a dot and a character's."""
    choices = {f"owner-{name.key}": owner for name in imported.names.filter(author=author)}
    return table.gm.form("names", f"{PAGE}{imported.key}/").send(choices)


def answer(person, button, offer=1):
    return person.form(f"offer-{offer}", "imported/").pressing(button).send()


def thread_of(imported):
    return imported.threads.latest("pk").thread
