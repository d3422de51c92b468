"""Pictures that are small as files and huge as pixels."""

import struct
import zlib

MAX_BYTES = 10 * 1024 * 1024
_CHANNELS = {"grey": (0, 1), "rgb": (2, 3), "palette": (3, 1), "rgba": (6, 4)}
_ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
_ADAM7 += [(0, 1, 1, 2)]


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width=8000, height=8000, colours="rgba", *, depth=8, interlaced=False, size=0):
    """Mid grey, and half transparent if it can be. `size` pads the file to that many bytes."""
    kind, channels = _CHANNELS[colours]
    packer, rows = zlib.compressobj(1, strategy=zlib.Z_RLE), []
    for left, top, across, down in _ADAM7 if interlaced else [(0, 0, 1, 1)]:
        row = b"\0" + b"\x80" * (len(range(left, width, across)) * channels * depth // 8)
        rows += [packer.compress(row) for _ in range(top, height, down)]
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    data = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header)
    if colours == "palette":
        data += _chunk(b"PLTE", b"\x80" * 768)
    data += _chunk(b"IDAT", b"".join(rows) + packer.flush()) + _chunk(b"IEND", b"")
    return data.ljust(size, b"\0")


def largest():
    """64 megapixels with transparency, in 10 MB."""
    return png(size=MAX_BYTES)
