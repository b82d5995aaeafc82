"""WARC files, and a server that gives them badly."""

import gzip
import re

from tests.web import Reply, post, prose


def warc(pages):
    records = []
    for url, html in pages.items():
        block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{html}".encode()
        head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-04-01T00:00:00Z\r\n"
        records.append(gzip.compress(f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"))
    return b"".join(records)


def shop(name):
    items = "".join(f'<li class="product"><a href="/cart?add={n}">Add to cart</a> ${n}.00</li>' for n in range(9))
    return f'<html><title>{name}</title><body bgcolor="white"><h1>Products</h1><ul>{items}</ul>{prose(name, 1)}</html>'


def scattered(files=3, blogs=4):
    """Each file holds a post of each blog, and as many pages of shops."""
    return [
        warc(
            {f"https://blog{n}.example/2024/03/post-{file}/": post(f"Post {file} of {n}") for n in range(blogs)}
            | {f"https://shop{n}.example/products/{file}.asp": shop(f"{file} {n}") for n in range(blogs)}
        )
        for file in range(files)
    ]


def ranged(data, most=None, busy=0):
    """A route that honours ranges, hangs up after `most` bytes, and answers 503 `busy` times before each answer."""
    asked = []

    def route(handler):
        asked.append(None)
        if len(asked) % (busy + 1):
            return Reply("Slow down", 503)
        start = int(re.sub(r"\D", "", handler.headers.get("Range", "0")))
        handler.send_response(206 if start else 200)
        handler.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        handler.send_header("Content-Length", str(len(data) - start))
        handler.end_headers()
        handler.wfile.write(data[start:][:most])
        return None

    return route
