"""Tells a file that we wrote, and that nobody has changed since, from every other. Only such a file is replaced.

The seal is the SHA-256 of the rest of the file, kept where its format allows a comment.
"""

import os
import re
import struct
import zlib
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from qbiq_dagster.model.errors import InputError

_NAME = b"qbiq-seal:"
_SEAL = re.compile(_NAME + b"[0-9a-f]{64}")
_PNG_CHECK_BYTES = 4  # a chunk's own checksum follows the seal, and depends on it


def _before_last(content: bytes, token: bytes, inserted: bytes) -> bytes:
    head, _, tail = content.rpartition(token)
    return head + inserted + token + tail


def _png(content: bytes, seal: bytes) -> bytes:
    chunk = b"tEXtComment\0" + seal
    sized = struct.pack(">I", len(chunk) - len(b"tEXt")) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return _before_last(content, b"\0\0\0\0IEND", sized)


def _glb(content: bytes, seal: bytes) -> bytes:
    """In the JSON chunk, which follows a header of 12 bytes, and whose length is a multiple of four."""
    (length,) = struct.unpack_from("<I", content, 12)
    described = _before_last(content[20 : 20 + length], b"}", b',"extras":{"seal":"' + seal + b'"}')
    described += b" " * (-len(described) % 4)
    rest = struct.pack("<I", len(described)) + b"JSON" + described + content[20 + length :]
    return content[:8] + struct.pack("<I", 12 + len(rest)) + rest


_COMMENTS: dict[str, Callable[[bytes, bytes], bytes]] = {
    "dxf": lambda content, seal: b"999\n" + seal + b"\n" + content,
    "geojson": lambda content, seal: _before_last(content, b"}", b', "seal": "' + seal + b'"'),
    "glb": _glb,
    "html": lambda content, seal: _before_last(content, b"</html>", b"<!-- " + seal + b" -->"),
    "ifc": lambda content, seal: _before_last(content, b"ENDSEC;", b"/* " + seal + b" */\n"),
    "pdf": lambda content, seal: _before_last(content, b"startxref", b"% " + seal + b"\n"),
    "png": _png,
    "svg": lambda content, seal: _before_last(content, b"</svg>", b"<!-- " + seal + b" -->"),
    "xlsx": lambda content, seal: content[:-2] + struct.pack("<H", len(seal)) + seal,  # the zip's own comment
}


def _seal_for(content: bytes, found: re.Match[bytes]) -> bytes:
    skipped = _PNG_CHECK_BYTES if content.startswith(b"\x89PNG") else 0
    return _NAME + sha256(content[: found.start()] + content[found.end() + skipped :]).hexdigest().encode()


def sealed(content: bytes, format: str) -> bytes:
    blank = _NAME + b"0" * 64
    draft = _COMMENTS[format](content, blank)
    found = _SEAL.match(draft, draft.rindex(blank))
    assert found
    return _COMMENTS[format](content, _seal_for(draft, found))


def is_ours(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() else b""
    return any(found[0] == _seal_for(content, found) for found in list(_SEAL.finditer(content))[-1:])


def check_replaceable(path: Path) -> None:
    if os.path.lexists(path) and not is_ours(path):
        raise InputError(
            f"{path}: this would be overwritten, and it is no earlier export or import, or has been changed since. "
            "Choose another name, or move it away."
        )
