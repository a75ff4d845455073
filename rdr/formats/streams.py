"""Byte streams that may be pipes: looking ahead in them, and unpacking them within limits."""

import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from typing import IO, Any

from rdr.errors import InputError

MAX_RATIO, RATIO_ALLOWANCE = 200, 128 << 20
"""Text packs about 3 to 1. What unpacks to more than the allowance at over this ratio is a decompression bomb."""

_BLOCK = 1 << 16
_READ_AHEAD = 1 << 18
"""An unpacker may have taken this many packed bytes that it has not yet used."""
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}


def check_ratio(size: int, packed_size: int, place: str) -> None:
    if size > max(RATIO_ALLOWANCE, MAX_RATIO * packed_size):
        raise InputError(
            f"this unpacks to over {MAX_RATIO} times its size, like a decompression bomb. "
            "If you trust it, unpack it first",
            place,
        )


class _Unpacked(io.RawIOBase):
    """A compressed file's content, watched for damage and for bombs."""

    def __init__(self, packed: IO[bytes], unpack: Callable[[IO[bytes]], Any], place: str) -> None:
        self._packed, self._content, self._place = packed, unpack(packed), place
        self._size = 0

    def suspect_start(self) -> bytes:
        """Read on while the ratio may be a bomb's, so that one is refused before any work is spent on its content."""
        start = bytearray()
        while self._size > MAX_RATIO * (self._packed.tell() - _READ_AHEAD) and self._size <= RATIO_ALLOWANCE:
            if not (block := self.read(_BLOCK)):
                break
            start += block
        return bytes(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._content.readinto1(buffer)
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            problem = f"this packed file is damaged or cut short ({error}). Copy or pack it again"
            raise InputError(problem, self._place) from None
        self._size += count
        check_ratio(self._size, self._packed.tell(), self._place)
        return count


class _Replayed(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot rewind."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest, self._position = io.BytesIO(head), rest, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._head.readinto(buffer) or self._rest.readinto1(buffer)
        self._position += count
        return count

    def tell(self) -> int:
        return self._position


def peek(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """A stream's first bytes, and a stream to use from now on, which still holds them."""
    head = stream.read(_BLOCK)
    if stream.seekable():
        stream.seek(-len(head), io.SEEK_CUR)
        return head, stream
    return head, io.BufferedReader(_Replayed(head, stream), _BLOCK)


def unpacked(raw: IO[bytes], place: str) -> IO[bytes]:
    """The content of a stream that may be packed. Its first bytes tell, as a pipe has no name."""
    head, raw = peek(raw)
    for signature, unpack in _UNPACKERS.items():
        if head.startswith(signature):
            content = _Unpacked(raw, unpack, place)
            return io.BufferedReader(_Replayed(content.suspect_start(), io.BufferedReader(content, _BLOCK)), _BLOCK)
    return raw
