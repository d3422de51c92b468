"""A real server and the commands, with uploads in a bucket that is ill in one way or another."""

import re
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest

from pbp.writing.models import Image
from tests.hosting.buckets import Bucket
from tests.hosting.files import Unpacked
from tests.hosting.large_pictures import png
from tests.hosting.sites import Site, Visitor, until
from tests.web.pdfs import PDF

pytestmark = pytest.mark.one_database
HOME = "/c/torchbearer/"
WRITERS = """SELECT backend_xid::text FROM pg_stat_activity
WHERE backend_xid IS NOT NULL AND datname = current_database()
AND backend_type = 'client backend'"""


@pytest.fixture(scope="module")
def hosted(furnished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bucket") / "data"
    with closing(Bucket()) as bucket, closing(Site(folder, like=furnished)) as site:
        for path in (folder / "uploads").rglob("*.*"):
            bucket.files[path.relative_to(folder).as_posix()] = path.read_bytes()
        shutil.rmtree(folder / "uploads")
        site.env |= bucket.env
        site.bucket, site.server = bucket, site.serve(memory=900)
        site.gm = lambda: Visitor(site.server, furnished.sessions["gm"])
        site.map = re.search(
            rf"{HOME}i/\w{{20,}}/(?=\"[^>]*The map)", site.gm().read(f"{HOME}t/2/")
        )[0]
        site.map_key = next(key for key in bucket.files if site.map.split("/")[-2] in key)
        yield site


@pytest.fixture
def bucket(hosted):
    kept = dict(hosted.bucket.files)
    hosted.bucket.cure()
    yield hosted.bucket
    hosted.bucket.cure()
    hosted.bucket.files |= kept
    until(lambda: hosted.gm().get(hosted.map).status_code == 200)


def upload(visitor, path="i/new/", **headers):
    form = visitor.form(f"{HOME}t/2/")
    files = {"image": ("a.png", png(8, 8))}
    return visitor.post(HOME + path, form.data, files=files, headers=headers)


def watch_the_lock(site, bucket):
    """Gives a list, which says of each request to the bucket whether the database was locked."""
    locked = []

    def look():
        with site.connected() as database:
            if site.database:
                first = set(database.execute(WRITERS))
                time.sleep(1 if first else 0)  # the sweep's writes soon end
                return locked.append(bool(first & set(database.execute(WRITERS))))
            try:
                database.executescript("PRAGMA busy_timeout = 1000; BEGIN IMMEDIATE; ROLLBACK")
            except sqlite3.OperationalError:
                return locked.append(True)
        return locked.append(False)

    bucket.before_answering = look
    return locked


def test_a_service_without_checksums_takes_an_upload_outside_the_lock(hosted, bucket):
    locked = watch_the_lock(hosted, bucket)
    address = upload(hosted.gm(), **{"HX-Request": "true"}).text
    assert hosted.gm().get(address).content[8:12] == b"WEBP"
    assert bucket.asked == ["PUT", "GET"] and locked == [False, False]


def test_a_pdf_of_the_largest_size_comes_back_from_the_bucket_as_a_download(hosted, bucket):
    gm, whole = hosted.gm(), PDF.ljust(25 * 1024**2)
    form, files = gm.form(f"{HOME}t/2/"), {"image": ("a.pdf", whole)}
    link = gm.post(f"{HOME}i/new/", form.data, files=files, headers={"HX-Request": "true"}).text
    sent = gm.get(re.match(r"\[url=(.*?)]", link)[1])
    assert sent.headers["Content-Disposition"] == 'attachment; filename="a.pdf"'
    assert len(sent.content) == len(whole)


@pytest.mark.parametrize("illness", ["silent", "dripping"])
def test_thirty_requests_to_an_ill_bucket_are_refused_while_pages_answer(hosted, bucket, illness):
    hosted.sql("UPDATE writing_image SET width = 0, height = 0")  # as an earlier release left them
    bucket.fall_ill(illness)
    with ThreadPoolExecutor(30) as pool:
        fetches = [pool.submit(hosted.gm().get, hosted.map) for _ in range(30)]
        next(as_completed(fetches))
        assert "The map" in hosted.gm().read(f"{HOME}t/2/")
        answers = [fetch.result() for fetch in fetches]
    assert {(it.status_code, it.headers["Cache-Control"]) for it in answers} == {(503, "no-store")}
    assert len(bucket.asked) < 18  # the server's threads
    assert "127.0.0.1" not in answers[0].text and "within 4 seconds" in hosted.server.log
    bucket.cure()
    assert hosted.gm().get(hosted.map).status_code == 200
    assert 'width="40" height="30"' in hosted.gm().read(f"{HOME}t/2/")


def test_an_upload_that_the_bucket_fails_says_so_and_keeps_the_text(hosted, bucket):
    before = hosted.sql("SELECT count(*) FROM writing_image")
    bucket.fall_ill("wrong key")
    sent = upload(gm := hosted.gm(), **{"HX-Request": "true"})
    assert sent.status_code == 503 and "cannot reach its store of pictures" in sent.text
    form = gm.form(f"{HOME}gm/settings/", "settings")
    sent = gm.post(form.action, form.data | {"pitch": "Unsaved"}, files={"image": ("a", png(8, 8))})
    assert "cannot reach its store" in sent.text and "Unsaved" in sent.text
    assert hosted.sql("SELECT count(*) FROM writing_image") == before
    assert gm.get(hosted.map).status_code == 503


def test_a_story_is_not_begun_while_the_bucket_is_silent(hosted, bucket):
    bucket.fall_ill("silent")
    assert hosted.gm().get(f"{HOME}story/?format=html&threads=2").status_code == 503


@pytest.mark.parametrize("illness", ["", "may not list"])
def test_a_missing_file_is_not_found(hosted, bucket, illness):
    del bucket.files[hosted.map_key]
    bucket.fall_ill(illness)
    assert hosted.gm().get(hosted.map).status_code == 404
    story = hosted.gm().read(f"{HOME}story/?format=html&threads=2")
    assert "[The map]" in story and "lacks 1 picture." in story and "again later" not in story


@pytest.mark.parametrize(("kind", "answered"), [("html", 1), ("html", 2), ("epub", 1)])
def test_a_story_that_the_bucket_fails_half_way_is_finished_and_says_what_it_lacks(
    hosted, bucket, kind, answered
):
    def download():
        file = hosted.gm().get(f"{HOME}story/?format={kind}&threads=2").content
        return (
            file if kind == "html" else ZipFile(BytesIO(file)).read("book/front.xhtml")
        ).decode()

    assert "This copy lacks" not in download()
    bucket.cure()
    bucket.before_answering = lambda: len(bucket.asked) > answered and bucket.fall_ill("wrong key")
    story = download()
    assert "This copy lacks" in story and "again later" in story and story.endswith("</html>\n")
    assert len(bucket.asked) == answered + 1


def test_a_gm_is_asked_before_taking_an_export_that_lacks_a_picture(hosted, bucket):
    def told():
        return len(hosted.sql("SELECT id FROM campaigns_event WHERE verb = 'take_export'"))

    gm, end = hosted.gm(), "UPDATE campaigns_campaign SET status = '{}' WHERE slug = 'torchbearer'"
    hosted.sql(end.format("ended"))
    try:
        form = gm.form(f"{HOME}gm/settings/", "export")
        del bucket.files[hosted.map_key]
        asked = gm.post(form.action, form.data)
        assert "1 picture of this campaign is missing" in asked.text and not told()
        assert 'name="without" value="1"' in asked.text
        file = gm.post(form.action, form.data | {"without": "1"})
        assert "torchbearer-incomplete.zip" in file.headers["Content-Disposition"] and told()
        assert Unpacked(BytesIO(file.content)).first("writing.image")
    finally:
        hosted.sql(end.format("active"))


def test_a_command_names_a_missing_file_or_stops(hosted, bucket, tmp_path):
    del bucket.files[hosted.map_key]
    name = hosted.map_key.removeprefix("uploads/")
    for command in (["backup"], ["export", "torchbearer"]):
        bucket.fall_ill("may not list")
        sentence = hosted.refused(*command, tmp_path / "not.zip")
        assert "The bucket for uploads" in sentence and "s3:ListBucket" in sentence
        assert not (tmp_path / "not.zip").exists()
        bucket.cure()
        assert f"{name} is missing" in hosted.run(*command, tmp_path / f"{command[0]}.zip")


def test_an_import_stores_its_pictures_outside_the_lock(prepared, export, new_site):
    site = new_site(like=prepared)
    with closing(Bucket()) as bucket:
        site.env |= bucket.env
        bucket.fall_ill("wrong key")
        assert "InvalidAccessKeyId" in site.refused("import", export)
        assert not site.sql("SELECT 1 FROM campaigns_campaign")
        bucket.cure()
        locked = watch_the_lock(site, bucket)
        site.run("import", export)
    rows = site.sql("""
        SELECT campaign_id, key, pdf_name FROM writing_image
        WHERE (width > 0 OR pdf_name <> '') AND size > 0
    """)
    stored = [Image(campaign_id=number, key=key, pdf_name=name) for number, key, name in rows]
    assert set(bucket.files) == {f"uploads/{each.path}" for each in stored}
    assert len(rows) == sum(name.startswith("uploads/") for name in Unpacked(export).files) > 0
    assert not any(locked)
