"""Storing staged posts. Parsing and pictures take the time, and are done outside the lock."""

from __future__ import annotations

import hashlib
import time
from collections import Counter

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from games.refusal import Refusal
from pbp import files, links
from pbp.actions.imports import jobs, storing
from pbp.actions.imports.storing import NewPost
from pbp.actions.posts import pictures
from pbp.imports.models import Import
from pbp.jobs import REST_SECONDS
from pbp.queries.sizes import batches
from pbp.transfer.old_games import prose
from pbp.transfer.old_games.leases import Lease
from pbp.transfer.old_games.staging import Picture, Staged, StagedPost
from pbp.writing import sizes
from pbp.writing.models import Image

BATCH_POSTS, BATCH_BYTES = 125, 125_000
DOING = "Adding the posts"


class _Storer:
    def __init__(self, lease: Lease, staged: Staged) -> None:
        self._lease, self._staged, self._turn = lease, staged, lease.turn
        self._campaign = lease.job.campaign
        self._prefix = links.image_prefix(self._campaign.slug)
        self._done = self._turn.target.length
        self._total = self._done + staged.ask("SELECT count(*) FROM post")[0][0]
        self.unreadable: set[str] = set()

    def store(self) -> None:
        least = BATCH_BYTES // BATCH_POSTS
        for thread in self._staged.threads():
            posts = self._staged.posts(thread)
            for batch in batches(posts, lambda post: max(post.size, least), BATCH_BYTES):
                began = time.monotonic()
                new = [self._parsed(post) for post in batch]
                rested = time.monotonic() - began > REST_SECONDS  # the lock was free meanwhile
                storing.add_posts(self._lease.by, self._turn, thread.new, new)
                self._lease.rest(already=rested)

    def _parsed(self, post: StagedPost) -> NewPost:
        self._lease.report(DOING, self._done, self._total)
        self._done += 1
        parsed = prose.of(post, self._markup, self._prefix)
        return NewPost(post.old_id, post.order, post.author, post.speaker, post.time, parsed)

    def _markup(self, picture: Picture) -> str:
        # The same after a restart, so that no picture is stored twice.
        key = hashlib.sha256(f"{self._turn.job.key}{picture.name}".encode()).hexdigest()[:32]
        if picture.name in self.unreadable:
            return picture.otherwise
        if not self._campaign.images.filter(key=key).exists():
            self._lease.report(DOING, self._done, self._total)
            try:
                encoded = pictures.encode(self._staged.picture(picture.name))
            except Refusal:
                self.unreadable.add(picture.name)
                return picture.otherwise
            self._keep(Image(campaign=self._campaign, key=key), encoded)
        return f"![{picture.description}]({self._prefix}{key}/)"

    def _keep(self, unsaved: Image, content: bytes) -> None:
        default_storage.delete(unsaved.path)  # a process that was killed may have left part of it
        default_storage.save(unsaved.path, ContentFile(content))
        try:
            storing.add_picture(self._lease.by, self._turn, unsaved.key, len(content))
        except (Refusal, jobs.Taken):
            if not self._campaign.images.filter(key=unsaved.key).exists():
                default_storage.delete(unsaved.path)
            raise
        sizes.measure(self._campaign.images.get(key=unsaved.key), content)


def store(lease: Lease, staged: Staged) -> None:
    """And leave the job to be put in order."""
    storer = _Storer(lease, staged)
    with files.patiently():
        storer.store()
    left_out = staged.left_out + Counter(
        {"pictures that could not be read": len(storer.unreadable)}
    )
    with jobs.locked(lease.job.campaign) as job:
        if job is None or job.worker != lease.job.worker:
            raise jobs.Taken
        Import.objects.filter(job=job).update(whole=True, left_out=dict(left_out.most_common()))
        jobs.stop_storing(job)
