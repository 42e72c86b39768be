"""A file's bytes and lines, whether or not it is gzipped."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from scirev.errors import RefusedFile
from scirev.text import decode, spelt

MIB = 2**20
MAX_RECORD_BYTES = 16 * MIB
MAX_UNSTREAMED_BYTES = 1024 * MIB
_BLOCK_BYTES = 8 * MIB
_FIRST_BLOCK_BYTES = 4096
_LINE_END = re.compile(rb"[\r\n]")
_HEAD_BYTES = 64 * 1024
# Prose shrinks to a third, and ratings to a twentieth.
MAX_EXPANSION, _ALWAYS_EXPANDED_BYTES = 200, 128 * MIB


class _Inflated(gzip.GzipFile):
    def __init__(self, on_disk: BinaryIO) -> None:
        super().__init__(fileobj=on_disk, mode="rb")
        self._on_disk = on_disk

    @property
    def is_near_start(self) -> bool:
        return self._on_disk.tell() < 2 * _ALWAYS_EXPANDED_BYTES / MAX_EXPANSION

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if self.tell() > max(_ALWAYS_EXPANDED_BYTES, MAX_EXPANSION * self._on_disk.tell()):
            raise RefusedFile(
                f"the gzip data expands more than {MAX_EXPANSION} times. Unpack it if it is sound"
            )
        return data


class InputFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        unzipped = Path(path.stem if path.suffix.lower() == ".gz" else path.name)
        self.stem, self.suffix = spelt(unzipped.stem), unzipped.suffix.lower()
        self._on_disk: BinaryIO | None = None
        with self.open() as stream:
            self.head = stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
            # Inflating is far quicker than parsing, so this refuses the worst before any is parsed.
            while isinstance(stream, _Inflated) and stream.is_near_start and stream.read(MIB):
                pass

    @property
    def is_plain(self) -> bool:
        """Whether the content is the very bytes on disk."""
        with self.open() as stream:
            return stream is self._on_disk

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with ExitStack() as stack:
            stream = self._on_disk = stack.enter_context(self.path.open("rb"))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = cast(io.BufferedReader, stack.enter_context(_Inflated(stream)))
            # Lines of UTF-16 cannot be found in its bytes.
            if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                yield io.BytesIO(decode(read_whole(stream, "UTF-16 text")).encode())
            else:
                yield stream

    def blocks(self) -> Iterator[bytes]:
        """The content in runs of whole lines, short ones first, since often only the start is wanted."""
        size, unfinished, offset = _FIRST_BLOCK_BYTES, b"", 0
        with self.open() as stream:
            while more := stream.read(size):
                block, size = unfinished + more, _BLOCK_BYTES
                # A CR at the very end can be half of a CRLF.
                end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
                if len(block) > MAX_RECORD_BYTES and not _LINE_END.search(block, 0, MAX_RECORD_BYTES + 1):
                    raise RefusedFile(
                        f"the line at byte {offset:,} is longer than {MAX_RECORD_BYTES // MIB} MiB"
                    )
                unfinished, offset = block[end:], offset + end
                if end:
                    yield block[:end]
        if unfinished:
            yield unfinished

    def lines(self) -> Iterator[bytes]:
        """Callers decode line by line, so that one damaged byte cannot change how the rest is read."""
        for block in self.blocks():
            yield from split_lines(block)


def split_lines(block: bytes) -> list[bytes]:
    """Each line with its end, which is LF, CRLF or a lone CR."""
    # readlines is several times faster, but blind to a lone CR.
    return block.splitlines(keepends=True) if b"\r" in block else io.BytesIO(block).readlines()


def read_whole(stream: BinaryIO, kind: str, limit: int = MAX_UNSTREAMED_BYTES) -> bytes:
    whole = io.BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        if whole.write(block) and whole.tell() > limit:
            raise RefusedFile(f"{kind} is read in one piece, and this is over {limit // MIB} MiB")
    return whole.getvalue()
