"""Web processes that share nothing but a database, a bucket and a key."""

import re
from io import BytesIO

import PIL.Image
import pytest

from tests.hosting.files import Unpacked
from tests.hosting.sites import POSTGRES, Visitor, finished


@pytest.fixture
def bucket():
    """The settings for a bucket on an S3 server of the test's own."""
    import requests
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    with requests.Session() as http:
        http.trust_env = False
        http.put(f"{url}/pbp", timeout=60).raise_for_status()
    yield {
        "PBP_S3_BUCKET": "pbp",
        "PBP_S3_URL": url,
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": "127.0.0.1",
    }
    server.stop()


def test_a_site_moves_into_a_bucket_and_is_served_from_two_machines(
    furnished, backup, bucket, new_site, tmp_path
):
    first, second = new_site(), new_site(postgres=False)
    first.env |= bucket
    assert "bucket" in first.refused("restore", backup, PBP_S3_BUCKET="missing")
    assert first.is_empty()
    first.run("restore", backup)
    second.env |= bucket | {
        "DATABASE_URL": first.env.get("DATABASE_URL", f"sqlite:///{first.folder}/pbp.sqlite3"),
        "PBP_SECRET_KEY": (first.folder / "secret_key").read_text(),
    }
    for each in (first, second):
        each.borrow_static_files(furnished)
    here, there = (Visitor(each.serve(), furnished.sessions["gm"]) for each in (first, second))

    picture = BytesIO()
    PIL.Image.new("RGB", (64, 48), "plum").save(picture, "PNG")
    form = here.form("/c/torg/t/2/")
    sent = here.post("/c/torg/i/new/", form.data, files={"image": ("a.png", picture.getvalue())})
    address = re.search(r"/c/torg/i/\w+/", sent.text)[0]
    assert PIL.Image.open(BytesIO(there.get(address).content)).size == (64, 48)

    # A form drawn by one process is accepted by the other.
    here.url = there.url
    assert form.send(body="[roll]1d20[/roll]").status_code == 302
    assert not (first.folder / "uploads").exists()
    assert [path.name for path in second.folder.iterdir()] == ["static"]

    second.run("backup", tmp_path / "site.zip")
    saved = Unpacked(tmp_path / "site.zip").files
    assert saved.items() > Unpacked(backup).files.items()


@pytest.mark.skipif(not POSTGRES, reason="needs a PostgreSQL DATABASE_URL")
def test_processes_that_start_together_on_an_empty_database_take_turns(new_site):
    site = new_site()
    for each in [site.start("prepare") for _ in range(3)]:
        assert "Backing up" not in finished(each)
    assert set(site.column("SELECT count(*) FROM django_migrations GROUP BY app, name")) == {1}
