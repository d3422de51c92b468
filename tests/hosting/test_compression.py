"""What a real server compresses, and what it must not."""

import io
import re
from contextlib import closing

import pytest
from PIL import Image

from tests.hosting.sites import Site, Visitor

pytestmark = pytest.mark.one_database
HOME = "/c/torchbearer/"


@pytest.fixture(scope="module")
def gm(furnished, tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("compressing") / "data", like=furnished)) as site:
        yield Visitor(site.serve(), furnished.sessions["gm"])


def sent(visitor, path, **headers):
    """The encoding, and the bytes on the wire."""
    response = visitor.get(HOME + path, headers=headers, stream=True)
    assert response.status_code == 200
    return response.headers.get("Content-Encoding"), response.raw.read()


@pytest.mark.parametrize(
    "path",
    ["t/1/?page=1", "t/1/poll/", "rolls.json", "rolls.csv", "story/?format=html&threads=1"],
)
def test_text_is_compressed_for_whoever_accepts_that(gm, path):
    encoding, small = sent(gm, path, **{"Sec-Fetch-Site": "same-origin"})
    plain, whole = sent(gm, path, **{"Accept-Encoding": "identity"})
    assert (encoding, plain) == ("gzip", None)
    assert len(small) < len(whole) * 0.7
    assert len(gm.get(HOME + path).content) == len(whole)


@pytest.mark.parametrize("cause", ["cross-site", "same-site"])
def test_another_site_cannot_have_its_guess_compressed_beside_a_secret(gm, cause):
    encoding, page = sent(gm, "search/?q=guess", **{"Sec-Fetch-Site": cause})
    assert encoding is None
    assert b"guess" in page


def test_a_book_and_a_picture_are_not_compressed_again(gm):
    assert sent(gm, "story/?format=epub&threads=1")[0] is None
    file = io.BytesIO()
    Image.effect_noise((64, 64), 50).save(file, "PNG")
    form = gm.form(HOME + "i/new/", None)
    files = {"image": ("noise.png", file.getvalue())}
    address = gm.post(form.action, form.data, files=files, headers={"HX-Request": "true"}).text
    encoding, picture = sent(gm, address.removeprefix(HOME))
    assert (encoding, picture[8:12]) == (None, b"WEBP")


def test_answers_with_nothing_new_stay_empty(gm):
    page = gm.read(HOME + "t/1/")
    revision = re.search(r'data-revision="(\d+)"', page)[1]
    poll = gm.get(f"{HOME}t/1/poll/?revision={revision}")
    stylesheet = re.search(r'href="(/static/[^"]+\.css)"', page)[1]
    again = gm.get(stylesheet, headers={"If-None-Match": gm.get(stylesheet).headers["ETag"]})
    assert [(each.status_code, each.content) for each in (poll, again)] == [(204, b""), (304, b"")]
    assert "Content-Encoding" not in poll.headers
