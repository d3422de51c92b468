"""PDF handouts: what is taken, how it is sent, and to whom."""

import re
from html import unescape

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from games.refusal import Refusal
from pbp import markup
from pbp.actions.posts import images
from pbp.limits import quota
from pbp.writing import pdfs
from pbp.writing.models import Image
from tests.web.pdfs import PDF
from tests.web.pictures import png

LINEARIZED = PDF.replace(b"1 0 obj", b"startxref\n0\n%%EOF\n1 0 obj", 1)


def upload(person, data=PDF, name="Letter.pdf", content_type="application/pdf", **options):
    file = SimpleUploadedFile(name, data, content_type)
    return person.send("i/new/", {"image": file}, **options)


def link(person, **what):
    """What our script puts in the text, and its address."""
    typed = upload(person, headers={"HX-Request": "true"}, **what).text
    return typed, re.match(r"\[url=(.*?)]", typed)[1]


def test_a_pdf_is_only_a_download_and_only_for_those_who_can_read_a_link_to_it(table):
    typed, address = link(table.gm, name='GM "screen" <b>é.PDF')
    assert table.player1.get(address).status_code == 404
    table.gm.write(f"Take this. [private=player1]{typed}[/private]")
    sent = table.player1.get(address)
    assert sent.getvalue() == PDF and sent["X-Content-Type-Options"] == "nosniff"
    assert (
        sent["Content-Disposition"] == "attachment; filename*=utf-8''GM%20screen%20b%20%C3%A9.pdf"
    )
    assert "(PDF,\xa01\xa0kB)" in table.player1.read()
    assert table.player2.get(address).status_code == 404
    assert table.gm.get(address.replace("/pdf/", "/i/")).status_code == 404


@pytest.mark.one_database
def test_without_a_script_the_upload_page_gives_the_link_or_the_cause(table):
    assert re.search(r'value="\[url=/c/barrow/pdf/\w+/]Letter.pdf', upload(table.player1).text)
    for data, cause in [(png(), "is not one"), (b"", "is empty"), (PDF[:-30], "cut short")]:
        refused = upload(table.player1, data)
        assert refused.status_code == 422 and cause in refused.text
    assert "not a JPEG" in upload(table.player1, PDF, "a.png", "image/png").text
    assert "Letter.pdf" in upload(table.player1, PDF, "Letter", "application/octet-stream").text
    assert Image.objects.count() == 2


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfWarning: headers already sent\r\n" + PDF,
        PDF + b"\0" * 5000 + b"<html>the rest of a page</html>",
        PDF.replace(b"\n", b"\r"),
        PDF.replace(b"/Root", b"/Encrypt 9 0 R /Root"),
        PDF.removesuffix(b"%%EOF\n"),
        LINEARIZED,
    ],
    ids=["junk before", "junk after", "old line ends", "encrypted", "no end mark", "linearized"],
)
def test_pdfs_that_readers_open_are_taken(data):
    pdfs.check(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<html><script>alert(1)</script>", "is not one"),
        (b"PK\x03\x04" + PDF, "is not one"),
        (LINEARIZED[:-40], "cut short"),
        (PDF.ljust(pdfs.MAX_BYTES + 1), "25 MB"),
    ],
    ids=["html", "archive", "linearized and cut", "too large"],
)
def test_what_is_not_a_whole_pdf_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        pdfs.check(data)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Secret door.pdf", "Secret door.pdf"),
        ("[gm] ((old)) `map` _v_2_ ~~x~~.pdf", "(gm) (old) 'map' _v_2_ ~~x~~.pdf"),
        ("[[Vex]] ||a|| >!b!<.pdf.PDF ", "(Vex) a !b! .pdf.pdf"),
        ("map\u202excod.exe\r\n", "mapxcod.exe.pdf"),
        ("1. Zoe\u0308’s\xa0地図.pdf", "1. Zoë’s 地図.pdf"),
        ("..pdf", "Handout.pdf"),
        ("a" * 300, "a" * 116 + ".pdf"),
    ],
)
def test_a_files_name_is_only_ever_the_text_of_its_link(name, shown):
    (part,) = markup.parse(pdfs.link_markup(pdfs.safe_name(name), "/c/a/pdf/k/")).parts
    assert unescape(re.fullmatch(r"<p><a [^>]*>([^<]*)</a></p>", part.html)[1]) == shown


@pytest.mark.one_database
def test_a_pdf_counts_towards_the_quota_until_it_is_removed(
    table, django_capture_on_commit_callbacks
):
    before = quota.use_of(table.gm.user.pk).stored
    pdf = images.upload_pdf(table.gm.by, PDF.ljust(500_000), "Letter.pdf")
    assert quota.use_of(table.gm.user.pk).stored >= before + 500_000
    table.gm.write(f"[Ours](/c/barrow/pdf/{pdf.key}/) [Theirs](https://a.example/c/b/pdf/k/)")
    assert "Letter.pdf" in table.gm.read("/accounts/storage/")
    with django_capture_on_commit_callbacks(execute=True):
        table.gm.send("/accounts/storage/", {"picture": f"barrow/{pdf.key}"})
    assert not default_storage.exists(pdf.path)
    assert quota.use_of(table.gm.user.pk).stored < before + 500_000
    assert table.player1.read().count("[PDF removed]") == 1
