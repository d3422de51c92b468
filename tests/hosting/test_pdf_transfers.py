"""PDFs in exports and backups."""

import pytest
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp.actions.campaigns import configuring
from pbp.actions.posts import images
from pbp.campaigns.models import Campaign
from pbp.transfer import archive, backup, exporting
from pbp.transfer.progress import silence
from tests.hosting.files import Unpacked
from tests.hosting.test_importing import imported
from tests.web.pdfs import PDF

pytestmark = pytest.mark.one_database


@pytest.fixture
def pdf(table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return images.upload_pdf(table.gm.by, PDF, "Letter.pdf")


def test_an_import_checks_a_pdf_and_rewrites_its_links(table, pdf, tmp_path, client):
    configuring.configure(table.gm.by, {"public": True})
    table.gm.write(f"[Read it](/c/barrow/pdf/{pdf.key}/)")
    with archive.creating(tmp_path / "export.zip", archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    Campaign.objects.update(log_id="0" * 32)  # now another campaign, which has the address
    spoilt = Unpacked(tmp_path / "export.zip")
    spoilt.files[f"uploads/{pdf.key}"] = b"<script>alert(1)</script>"
    with pytest.raises(Refusal, match=f"the PDF {pdf.key} is not one"):
        imported(spoilt.pack(tmp_path / "spoilt.zip"))

    campaign = imported(tmp_path / "export.zip")
    Campaign.objects.filter(pk=campaign.pk).update(public=True)
    address = f"{campaign.url}pdf/{pdf.key}/"
    assert campaign.slug != "barrow" and address in client.get(f"{campaign.url}t/1/").text
    assert client.get(address).getvalue() == PDF


def test_a_backup_holds_a_pdf_or_says_that_it_is_missing(pdf, tmp_path):
    def missing():
        with archive.creating(tmp_path / "backup.zip", archive.BACKUP) as out:
            return backup.fill(out, silence)

    assert missing() == [] and Unpacked(tmp_path / "backup.zip").files[f"uploads/{pdf.path}"] == PDF
    default_storage.delete(pdf.path)
    assert missing() == [pdf.path]
