"""The members of tar and zip files, gzipped or not, as streams. Nothing is unpacked to disk."""

import gzip
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, NamedTuple, Self, cast

from isal import igzip, isal_zlib

from scirev.documents.latex.limits import MAX_FILES, MAX_UNPACKED_BYTES, MIB, RefusedPaper, SkipReason
from scirev.text import spelt

_MAX_HEADER_BYTES = 64 * 1024
_EXTENDED_HEADERS = (b"L", b"K", b"x", b"g", b"X")


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], BinaryIO]


class _Header(tarfile.TarInfo):
    """`tarfile` reads a long name of any size into memory, and takes damage or a cut for the end."""

    needs_end_mark = True

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            kind = type(error).__name__
            if kind == "EOFHeaderError" or (kind == "EmptyHeaderError" and not cls.needs_end_mark):
                raise
            cause = "it has no end mark" if kind == "EmptyHeaderError" else str(error)
            raise tarfile.ReadError(cause) from error

    def _proc_member(self, archive: tarfile.TarFile) -> Self:
        if self.size < 0 or (self.type in _EXTENDED_HEADERS and self.size > _MAX_HEADER_BYTES):
            raise tarfile.ReadError(f"a header claims {self.size:,} bytes")
        return cast(Self, super()._proc_member(archive))  # type: ignore[misc]


class _GzippedPaperHeader(_Header):
    """Some authors' programs write no end mark, and gzip's checksum then shows that the archive is whole."""

    needs_end_mark = False


def peek(stream: BinaryIO, size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def inflated(stream: BinaryIO) -> BinaryIO:
    """Without its gzip layers. Browsers add a second one to arXiv's downloads."""
    for _ in range(2):
        if peek(stream, 2) == b"\x1f\x8b":
            stream = cast(BinaryIO, igzip.GzipFile(None, "rb", fileobj=stream))  # type: ignore[no-untyped-call]
    return stream


def is_archive(head: bytes) -> bool:
    return head[257:262] == b"ustar" or head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def members(stream: BinaryIO, is_bulk: bool = False) -> Iterator[Member]:
    """The regular files, in the archive's order. Links are not followed."""
    if peek(stream, 262)[257:] != b"ustar":
        with zipfile.ZipFile(stream) as zipped:
            for entry in zipped.infolist():
                if entry.filename and not entry.is_dir():
                    yield Member(_inside(entry.filename), entry.file_size, partial(_unzip, zipped, entry))
        return
    header_type = _GzippedPaperHeader if isinstance(stream, gzip.GzipFile) and not is_bulk else _Header
    with tarfile.TarFile(fileobj=stream, tarinfo=header_type) as archive:
        for count, header in enumerate(archive, start=1):
            if count > 10 * MAX_FILES:
                raise RefusedPaper(SkipReason.OVERSIZED, f"more than {10 * MAX_FILES:,} archive entries")
            # What is not a file has no content, but can claim some that would have to be skipped.
            size = header.size if header.isfile() or not header.isdir() else 0
            if header.isfile() or size:
                opener = cast(Callable[[], BinaryIO], partial(archive.extractfile, header))
                yield Member(_inside(header.name), size, opener)
    # Only the end of a gzip stream has its checksum.
    stream.read(MIB)


def _unzip(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> BinaryIO:
    # With the other methods, zipfile does not bound what one read expands to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RefusedPaper(
            SkipReason.UNREADABLE, f"{entry.filename} is zipped by a method other than Deflate"
        )
    return cast(BinaryIO, zipped.open(entry))


def within_limits(found: Iterator[Member]) -> Iterator[Member]:
    """Refuses an archive before the member that would make it too large for one paper."""
    unpacked = 0
    for count, member in enumerate(found, start=1):
        unpacked += member.size
        if count > MAX_FILES:
            raise RefusedPaper(SkipReason.OVERSIZED, f"more than {MAX_FILES:,} files")
        if unpacked > MAX_UNPACKED_BYTES:
            raise RefusedPaper(
                SkipReason.OVERSIZED, f"{member.name} brings it to over {MAX_UNPACKED_BYTES // MIB} MiB"
            )
        yield member


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    # zipfile reports a password as a RuntimeError, and a bad name or offset as a ValueError.
    except (
        EOFError,
        zlib.error,
        cast(type[Exception], isal_zlib.error),
        gzip.BadGzipFile,
        tarfile.TarError,
        zipfile.BadZipFile,
        RuntimeError,
        ValueError,
        OverflowError,
    ) as error:
        raise RefusedPaper(SkipReason.CORRUPT, f"the archive is cut short or damaged: {error}") from error
    except OSError as error:
        raise RefusedPaper(SkipReason.UNREADABLE, f"cannot be read: {error}", is_transient=True) from error


def _inside(name: str) -> str:
    """A name is only ever a label, but it should not lead a later script out of the paper.

    >>> _inside("./a//b.tex"), _inside("../../c.tex"), _inside("/etc/d.tex")
    ('a/b.tex', 'c.tex', 'etc/d.tex')
    """
    return spelt(posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/"))
