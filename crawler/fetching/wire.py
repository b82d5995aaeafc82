"""Responses that browsers and curl read, and that aiohttp's parser refuses under any of its settings."""

import asyncio
import re
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler

HEAD_BYTES = 262_144  # Chromium's limit

_HEAD_END = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"\s*HTTP/\S+ +1")
_FIELD = re.compile(rb"\n([\w!#$%&'*+.^`|~-]+)[ \t]*:([^\n]*(?:\n[ \t][^\n]*)*)")


class TolerantConnector(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._factory = partial(_TidyingHandler, loop=asyncio.get_running_loop())  # type: ignore[assignment]


class _TidyingHandler(ResponseHandler):
    """Gives the parser a tidied head, and gives it alone: bytes past the body's end then spoil only the connection."""

    _head: bytearray | None = None  # what has come of it, while one is awaited

    def set_response_params(self, **options: Any) -> None:
        self._head = bytearray()
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        while self._head is not None and data:
            head, searched = self._head, max(0, len(self._head) - 2)
            head += data
            if end := _HEAD_END.search(head, searched, HEAD_BYTES):
                self._head = bytearray() if _INTERIM.match(head) else None
                super().data_received(tidied(bytes(head[: end.start()])))
                data = bytes(head[end.end() :])
            elif len(head) > HEAD_BYTES:
                self.set_exception(aiohttp.http.HttpProcessingError())
                self.abort()
                return
            else:
                return
        super().data_received(data)


def tidied(head: bytes) -> bytes:
    """With no line that is no field, no space before a colon, and the body's length told once (RFC 9112, 5.1, 6.3)."""
    status, line_break, rest = head.lstrip().partition(b"\n")
    fields: list[tuple[bytes, bytes]] = []
    lengths: set[bytes] = set()
    for name, value in _FIELD.findall(line_break + rest):
        if name.lower() == b"content-length":
            lengths.update(map(bytes.strip, value.split(b",")))
        else:
            fields.append((name, value.strip()))
    if not any(name.lower() == b"transfer-encoding" for name, _ in fields):
        fields += [(b"Content-Length", length) for length in lengths]  # the parser refuses two that differ
    return b"\r\n".join([status.rstrip(), *map(b": ".join, fields), b"", b""])
