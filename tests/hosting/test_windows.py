"""What Windows does otherwise, as far as it can be played out here."""

from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage

from pbp.web import assets
from tests.hosting.sites import ROOT


def collected(folder, separator, line_end):
    source, paths = InMemoryStorage(), {}
    for path in (ROOT / "static").rglob("*.*"):
        name, content = path.relative_to(ROOT / "static").as_posix(), path.read_bytes()
        if path.suffix in (".css", ".js") and name.startswith(("css/", "js/")):
            content = content.replace(b"\n", line_end)
        source.save(name, ContentFile(content))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        paths[name.replace("/", separator)] = (source, name)
    storage = assets.Assets(location=folder)
    storage.compress_files = lambda names: ()  # slow, and the same everywhere
    assert not [done for *_, done in storage.post_process(paths) if isinstance(done, Exception)]
    return storage.hashed_files


def test_a_clone_with_backslashes_and_crlf_collects_the_same_styles_and_scripts(tmp_path):
    assert collected(tmp_path / "windows", "\\", b"\r\n") == collected(
        tmp_path / "unix", "/", b"\n"
    )
