import pytest


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path):
    settings.MEDIA_ROOT, settings.DATA_DIR = tmp_path / "uploads", tmp_path


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    """Within it, files are deleted as they are when a transaction is committed."""
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture
def stored_files(settings):
    return lambda: sorted(
        path.parent.name if path.suffix != ".webp" else "picture"
        for path in settings.MEDIA_ROOT.rglob("*")
        if path.is_file()
    )
