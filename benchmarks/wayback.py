"""Does `--wayback`, or an import of replayed pages, give the entries that a crawl of the live sites gives?

    box python -m benchmarks.wayback WORK PYWB_BIN SEEDS

The sites are crawled, and all that they served is put into a real pywb, as captured in several months. Some first
captures are cut short, each page's last is spoiled, and every other domain then passes to another of the sites.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Iterator
from http.client import IncompleteRead
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

PORT = 8099
SERVER = f"http://127.0.0.1:{PORT}/blogs"
FIELDS = ("site", "title", "text", "published", "authors", "tags", "lang", "complete")
PARKED = b"<html><head><title>Domain for sale</title></head><body><p>This domain is for sale.</p></body></html>"
SPAM = "Play at the best online casino, with poker, slots and a bonus on each deposit. Cheap viagra pills too."
SPOILS = ("parked", "spam added", "spam instead", "emptied", "cut short")

Served = dict[str, tuple[str, bytes]]  # the media type and the body at each URL
Captured = tuple[str, int, str, bytes]  # URL, month, media type, body


def blogtrawl(*arguments: object) -> str:
    command = [sys.executable, "-m", "blogtrawl", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, check=False).stdout


def records(folder: Path, unit: str) -> dict[str, dict[str, Any]]:
    lines = blogtrawl("export", folder, "--unit", unit, "-o", "-").split("\n")
    return {each["url"] or each["id"]: each for each in map(json.loads, filter(None, lines))}


def served_in(log: Path) -> Served:
    served = {}
    for _, url, status, *_ in (line.split("\t") for line in log.read_text().splitlines()):
        address = urlsplit(url)
        path = f"{os.environ['WEBBOX']}/www/{address.hostname}{unquote(address.path)}"
        files = [Path(path + ending) for ending in ("", ".html", "/index.html", "/index.htm")]
        if status == "200" and (file := next(filter(Path.is_file, files), None)):
            types = {
                ".xml": "text/xml",
                ".rss": "application/rss+xml",
                ".txt": "text/plain",
                ".json": "application/json",
            }
            served[url] = types.get(file.suffix, "text/html"), file.read_bytes()
    return served


def spoiled(body: bytes, text: str, spoil: str) -> bytes:
    if spoil == "parked":
        return PARKED
    if spoil == "cut short":
        return body[: len(body) * 3 // 5]
    tree, squeezed = LexborHTMLParser(body), "".join(text.split())
    own = [node for node in tree.css("p, pre, li, td") if (words := "".join(node.text().split())) and words in squeezed]
    for place, node in enumerate(reversed(own)):
        if spoil == "spam added":
            node.insert_child(f" {SPAM}" if place == len(own) // 2 else "")
        else:
            node.inner_html = SPAM if spoil == "spam instead" else ""
    return (tree.html or "").encode()


def captures_of(served: Served, texts: dict[str, str]) -> Iterator[Captured]:
    pick = random.Random(0)
    by_origin = defaultdict(list)
    for url, (media_type, body) in sorted(served.items()):
        by_origin["/".join(url.split("/")[:3])].append(url)
        is_page = media_type == "text/html" and url in texts
        yield url, 2, media_type, spoiled(body, "", "cut short") if is_page and pick.random() < 0.2 else body
        yield url, 3, media_type, body
        yield url, 4, media_type, body + b"<!-- served in 0.2 s -->" * is_page
        if is_page:
            yield url, 5, media_type, spoiled(body, texts[url], pick.choice(SPOILS))
    origins = sorted(by_origin, key=lambda origin: origin.partition("//")[2].removeprefix("www."))
    for origin, buyer in zip(origins[::2], origins[len(origins) // 2 :] + origins, strict=False):
        old_name, new_name = (each.partition("//")[2].encode() for each in (buyer, origin))
        if old_name.removeprefix(b"www.") in new_name or not (pages := [*filter(texts.get, by_origin[buyer])][:30]):
            continue
        for url, address in zip(pages, [f"{buyer}/", *pages[1:]], strict=True):
            yield address.replace(buyer, origin), 11, served[url][0], served[url][1].replace(old_name, new_name)
        yield f"{origin}/robots.txt", 11, "text/plain", b"User-agent: *\nDisallow: /\n"


def write_warc(path: Path, captures: list[Captured]) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        for url, month, media_type, body in captures:
            headers = StatusAndHeaders("200 OK", [("Content-Type", media_type)], protocol="HTTP/1.1")
            date = {"WARC-Date": f"2026-{month + 1:02}-28T12:00:00Z"}
            writer.write_record(
                writer.create_warc_record(url, "response", BytesIO(body), http_headers=headers, warc_headers_dict=date)
            )


def replayed(capture: Captured) -> Captured:
    """As a browser gets it, with rewritten links and pywb's own scripts."""
    url, month, media_type, _ = capture
    address = f"{SERVER}/2026{month + 1:02}28120000mp_/{url}"
    with urllib.request.urlopen(address) as reply:
        try:
            return address, month, media_type, reply.read()
        except IncompleteRead as short:  # pywb's rewriting fails on some pages that are cut short
            return address, month, media_type, short.partial


def compare(name: str, live: dict[str, dict[str, Any]], found: dict[str, dict[str, Any]]) -> None:
    differences = {url: [key for key in FIELDS if live[url][key] != found[url][key]] for url in live if url in found}
    counts = Counter(key for keys in differences.values() for key in keys)
    equal, missing, extra = sum(not keys for keys in differences.values()), live.keys() - found, found.keys() - live
    print(f"{name}: {equal} of {len(live)} entries equal, {len(missing)} missing, {len(extra)} extra; {dict(counts)}")
    for label, urls in (("missing", missing), ("extra", extra), ("differ", filter(differences.get, differences))):
        print(f"  {label}: {Counter(re.split('/+', url + '//')[1] for url in urls).most_common(8)}")


def main(work: Path, pywb: Path, seeds: Path) -> None:
    work.mkdir(exist_ok=True)
    options = ("--seeds", seeds, "--scope", "seeds", "--delay", 0, "--allow-private", "--no-workers")
    log = Path(os.environ["WEBBOX_LOG"])
    if not (work / "collections").exists():
        blogtrawl("crawl", work / "live", *options)
        texts = {url: page["text"] for url, page in records(work / "live", "pages").items()}
        write_warc(work / "all.warc.gz", captures := list(captures_of(served_in(log), texts)))
        (work / "captures.json").write_text(json.dumps([each[:3] for each in captures]))
        for command in (("init", "blogs"), ("add", "blogs", "all.warc.gz")):
            subprocess.run([pywb / "wb-manager", *command], cwd=work, check=True, capture_output=True)
    live, logged = records(work / "live", "entries"), log.stat().st_size
    command = [str(pywb / "wayback"), "--bind", "127.0.0.1", "--port", str(PORT)]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            time.sleep(10)
            shutil.rmtree(work / "wayback", ignore_errors=True)
            blogtrawl("crawl", work / "wayback", *options, "--wayback", "--wayback-server", SERVER)
            if not (work / "replayed.warc.gz").exists():
                listed = [(*each, b"") for each in json.loads((work / "captures.json").read_text()) if each[1] < 11]
                random.Random(0).shuffle(listed)
                write_warc(work / "replayed.warc.gz", [replayed(each) for each in listed if each[1] != 3])
        finally:
            server.terminate()
    for name in ("live", "wayback"):
        status = json.loads(blogtrawl("status", work / name, "--json"))
        print(f"{name}: {status['requests']} requests, {status['pages']} pages, {status['fates']}")
    print(f"bytes that the sites logged meanwhile: {log.stat().st_size - logged}")
    compare("--wayback", live, records(work / "wayback", "entries"))
    shutil.rmtree(work / "import", ignore_errors=True)
    blogtrawl("import", work / "import", work / "replayed.warc.gz")
    compare("import", live, records(work / "import", "entries"))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
