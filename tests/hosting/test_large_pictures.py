"""The largest pictures, sent to a real server whose memory is capped."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from pbp.actions.posts import pictures
from tests.hosting import memory
from tests.hosting.large_pictures import MAX_BYTES, largest, png
from tests.hosting.sites import Site, Visitor

pytestmark = pytest.mark.one_database
HOME = "/c/torchbearer/"


@pytest.fixture(scope="module")
def server(furnished, tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("pictures") / "data", like=furnished)) as site:
        server = site.serve(memory=700)
        server.gm = lambda: Visitor(server, furnished.sessions["gm"])
        yield server


def sender(server):
    gm = server.gm()
    data, headers = gm.form(f"{HOME}t/2/").data, {"HX-Request": "true"}
    return lambda file: gm.post(f"{HOME}i/new/", data, files={"image": file}, headers=headers)


def saved(mode, kind, **options):
    Image.new(mode, (8000, 8000)).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def test_four_of_the_largest_are_taken_at_once_within_600_mb(server):
    files = [
        largest(),
        png(colours="rgb", interlaced=True, size=MAX_BYTES),
        saved("L", "JPEG", progressive=True).ljust(MAX_BYTES, b"\0"),
        saved("RGB", "WEBP", method=0),
    ]
    with memory.watching(server.process) as seen, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(sender(server), files))
    assert [answer.status_code for answer in answers] == [200] * 4
    assert 300 < seen.peak <= 600

    gm = server.gm()
    gm.form(f"{HOME}t/2/").send(body=f"![Huge]({answers[1].text})")
    with memory.watching(server.process) as seen:
        book = ZipFile(BytesIO(gm.get(f"{HOME}story/?format=epub&threads=2").content))
    assert Image.open(book.open(f"book/{answers[1].text.split('/')[-2]}.jpg")).width == 4096
    assert seen.peak <= 500


def test_a_flood_of_uploads_is_turned_away_while_pages_answer(server):
    send, file = sender(server), png(4000, 4000, "grey")
    with ThreadPoolExecutor(16) as pool:
        uploads = [pool.submit(send, file) for _ in range(16)]
        refused = next(it.result() for it in as_completed(uploads) if not it.result().ok)
        assert server.gm().get("/healthz").ok
        assert not all(upload.done() for upload in uploads)
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "3")
    assert "busy with other pictures" in refused.text
    assert {upload.result().status_code for upload in uploads} == {200, 503}
    assert send(png(8, 8)).ok


def test_each_limit_is_named_just_past_it(server):
    send = sender(server)
    assert "64 megapixels" in send(png(8001, 8000, "grey")).text
    assert "10 MB" in send(png(8, 8, size=MAX_BYTES + 1)).text
    assert "65,535 pixels" in send(png(1, 65_536)).text
    assert send(png(65_535, 1)).ok and send(png(1, 65_535)).ok


def test_the_decoder_starts_under_a_server_that_embeds_python(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/bin/false")
    Image.new("RGB", (30, 20)).save(data := BytesIO(), "PNG")
    assert Image.open(BytesIO(pictures.encode(data.getvalue()))).size == (30, 20)
