"""Setting glibc's allocator for a process whose memory has a stated bound."""

import ctypes
import platform

_LARGE = 512 * 1024
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from malloc.h


def give_back_large_blocks() -> None:
    """Or glibc lets each thread keep, for good, as much memory as its largest text ever took."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE)
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)  # what one thread frees, another can use
