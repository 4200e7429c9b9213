"""From a path or a stream to bytes, and from bytes to text."""

import bz2
import gzip
import io
import lzma
import math
import os
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import polars as pl
from charset_normalizer import from_bytes

from netogeny.core.errors import TooLargeError
from netogeny.core.files import PathLike
from netogeny.core.limits import require_memory

MAX_EXPANSION = 200
"""How many times its own size a compressed file may become, beyond `FREE_EXPANSION` bytes."""
FREE_EXPANSION = 2**28
"""The bytes that any compressed file may become, since small regular ones pack very tightly."""

COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_SIGNATURES = {b"\x1f\x8b": ".gz", b"BZh91AY&SY": ".bz2", b"\xfd7zXZ\0": ".xz"}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MEMORY_PER_BYTE = 8  # An estimate for a file's bytes, text, cells and edges together.
_CHUNK = 2**24  # The bytes of a stream that are read between checks of its size.
_hushing = threading.Lock()

Readable = PathLike | IO[Any]


def name_of(path: Readable) -> str:
    """What messages call a file."""
    if hasattr(path, "read"):
        return str(getattr(path, "name", "the stream"))
    return "standard input" if path == "-" else str(path)


def extension(name: str) -> str:
    """The extension that tells a file's format: ``.csv`` for ``roads.csv.gz``."""
    path = Path(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSORS else path).suffix


def load_bytes(path: Readable) -> bytes:
    """All of a file, of an open stream or of standard input (``-``), decompressed."""
    if hasattr(path, "read"):
        data = _drain(path)
    elif path == "-":
        data = _drain(getattr(sys.stdin, "buffer", sys.stdin))
    elif (file := Path(path).expanduser()).is_file():
        require_memory(_MEMORY_PER_BYTE * file.stat().st_size, "reading it")
        data = file.read_bytes()
    else:
        with file.open("rb") as stream:
            data = _drain(stream)
    for signature, suffix in _SIGNATURES.items():
        if data.startswith(signature):
            try:
                return _drain(COMPRESSORS[suffix].open(io.BytesIO(data)), packed=len(data))
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise ValueError(f"the {suffix} data are damaged or cut short ({error})") from None
    return data


def require_expansion(packed: int, unpacked: int) -> None:
    """Refuse data that swell far more than any network does."""
    if unpacked > FREE_EXPANSION + MAX_EXPANSION * packed:
        raise TooLargeError(
            f"it expands to more than {MAX_EXPANSION} times its size, which is the limit; "
            "if that is right, decompress it first"
        )
    require_memory(_MEMORY_PER_BYTE * unpacked, "reading it")


def as_utf8(data: bytes) -> bytes:
    """Give the text of a file in UTF-8, with every line end as a newline."""
    if not data.isascii():
        # Ids are not prose, so judging more than a character of them gets valid UTF-8 wrong.
        text = from_bytes(
            data,
            steps=1,
            chunk_size=1,
            preemptive_behaviour=False,
            threshold=math.inf,
            cp_isolation=_ENCODINGS,
        ).best()
        # Files that were joined end to end keep their byte-order marks.
        data = b"\0" if text is None else str(text).replace("\n\ufeff", "\n").encode()
    if b"\0" in data:
        raise ValueError("it is binary, or not text in UTF-8, UTF-16 with a BOM or Windows-1252")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def decode(data: bytes) -> str:
    """Give the text of a file, with every line end as a newline."""
    return as_utf8(data).decode()


@contextmanager
def whole(what: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turn a native reader's `errors` into one line, and hide what it prints as it fails."""
    errors += (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
    with _hushing, Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(2), "wb") as kept:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        except errors as error:
            cause = str(error).partition("\n")[0][:100]
            raise ValueError(f"it is not a whole {what} ({cause})") from None
        finally:
            os.dup2(kept.fileno(), 2)


def _drain(stream: Any, packed: int | None = None) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(_CHUNK):
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
        size += len(chunk)
        require_expansion(packed or size, size)
    return b"".join(chunks)
