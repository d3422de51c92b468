"""An account may have stored far more than the server has memory."""

import tracemalloc

from pbp.actions.accounts import erasing
from pbp.actions.posts import removing
from pbp.queries import sizes
from pbp.threads.models import Part, Post

BULK = "x" * 250_000


def test_erasing_holds_only_a_little_of_the_text_at_once(table, monkeypatch):
    monkeypatch.setattr(sizes, "_MEASURED_AT_ONCE", 7)
    quill = table.seat("quillon")
    own = [quill.write("I am @quillon.") for _ in range(30)]
    Post.objects.filter(seat=quill.seat).exclude(source="").update(source=f"{BULK} @quillon")
    Part.objects.filter(post__in=own).update(text=BULK * 2)
    gone = quill.write("Regretted.")
    removing.delete_post(quill.by, gone)
    for post in (own[0], gone):  # each with many earlier versions
        part = post.parts.filter(kind="prose").first()
        for revision in range(1, 41):
            part.pk, part.revision, part.current, part.text = None, revision, False, ""
            part.save()
        post.parts.filter(revision__gt=0, kind="prose").update(html=part.html + BULK)
    quill.write("The bridge is out, and the ford is watched.")
    quoted = table.player1.write("[quote=quillon]The bridge is out[/quote]")
    invented = table.player1.write("[quote=quillon]Never said so[/quote]")

    tracemalloc.start()
    try:
        erasing.erase(quill.user)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < 7_000_000  # of over 40 MB
    assert list(Post.objects.filter(source__contains="quillon")) == [invented]
    assert [part.post for part in Part.objects.filter(html__contains="quillon")] == [invented]
    assert "<cite>Former member" in quoted.parts.get().html
    assert not gone.parts.filter(kind="prose").exists()
