"""Deleting an upload waits for no bucket, and is not forgotten while one is ill."""

from contextlib import closing

from pbp import files
from pbp.writing.models import Image
from tests.hosting.buckets import Bucket
from tests.hosting.sites import until


def test_files_leave_a_bucket_once_it_works_again(
    table, settings, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(files, "_RETRY_SECONDS", 0.01)
    with closing(Bucket()) as bucket:
        for name, value in bucket.env.items():
            monkeypatch.setenv(name, value)
        options = {"bucket_name": "pbp", "endpoint_url": bucket.env["PBP_S3_URL"]}
        storage = {"BACKEND": "pbp.bucket.Bucket", "OPTIONS": options}
        settings.STORAGES = {**settings.STORAGES, "default": storage}
        for _ in range(3):
            image = Image.objects.create(campaign=table.campaign, seat=table.gm.seat)
            bucket.files[image.path] = b"picture"
        bucket.fall_ill("wrong key")
        with django_capture_on_commit_callbacks(execute=True):
            Image.objects.all().delete()
        until(lambda: len(bucket.asked) > 3)
        assert len(bucket.files) == 3
        bucket.cure()
        until(lambda: not bucket.files)
