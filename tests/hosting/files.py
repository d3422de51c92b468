"""Looking into backups and exports, and spoiling them."""

import json
import struct
import zipfile
import zlib
from contextlib import suppress

APP_KEY = "ABCDEFGH" * 4  # of player3's authenticator app, in the fixtures since release 0.2


class Unpacked:
    """A file's contents, which can be changed and packed again."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as packed:
            self.files = {name: packed.read(name) for name in packed.namelist()}
        self.manifest = json.loads(self.files.pop("manifest.json"))
        self.tables = {
            name: [
                dict(zip(table["columns"], json.loads(line), strict=True))
                for line in self.files.pop(f"tables/{name}.jsonl").splitlines()
            ]
            for name, table in self.manifest["tables"].items()
        }

    def first(self, table, **values):
        return next(row for row in self.tables[table] if values.items() <= row.items())

    def pack(self, path, *, recount=True):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, rows in self.tables.items():
                if rows and recount:
                    self.manifest["tables"][name] = {"columns": list(rows[0]), "rows": len(rows)}
                lines = "".join(f"{json.dumps(list(row.values()))}\n" for row in rows)
                packed.writestr(f"tables/{name}.jsonl", f"{lines}\r\n")  # as an editor leaves it
            for name, content in self.files.items():
                packed.writestr(name, content)
            packed.writestr("manifest.json", json.dumps(self.manifest))
        return path


def garble(whole, member):
    """The ZIP file with one byte changed, so that `member` no longer unpacks as it did."""
    name_and_extra = struct.unpack_from("<HH", whole, member.header_offset + 26)
    start = member.header_offset + 30 + sum(name_and_extra)
    end = start + member.compress_size

    def unpacked(content):
        with suppress(zlib.error):
            return zlib.decompressobj(-15).decompress(content[start:end], member.file_size)

    # Some changes do no harm: deflate then copies the same text from another place.
    places = range(start + member.compress_size // 3, end)
    changed = (whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in places)
    return next(content for content in changed if unpacked(content) != unpacked(whole))


def assert_carries_on(later, earlier):
    """Every row and file of `earlier` is in `later`, in order, whatever the ids have become."""
    from pbp.transfer import contents

    def by_place(file):
        places = {
            name: {row["id"]: place for place, row in enumerate(rows)}
            for name, rows in file.tables.items()
        }
        for cargo in contents.TRAVELS:
            links = {"id": cargo.label, **dict(cargo.marks)}
            for name, field in cargo.columns.items():
                if field.is_relation:
                    links[name] = field.related_model._meta.label_lower
            yield [
                {
                    name: places[links[name]][value] if name in links and value else value
                    for name, value in row.items()
                    if name not in ("deadline", "announced")  # an import starts these afresh
                }
                for row in file.tables[cargo.label]
            ]

    for new, old in zip(by_place(later), by_place(earlier), strict=True):
        assert new[: len(old)] == old
    assert later.files == earlier.files
