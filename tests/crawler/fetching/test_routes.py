import asyncio
import socket
from functools import partial

import pytest

from blogtrawl.crawler.fetching import routes
from blogtrawl.crawler.fetching.failures import Unreachable
from blogtrawl.crawler.fetching.routes import Router, is_public
from blogtrawl.storage.records import Fate, Refused
from tests.web import page, redirect


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.0.0.1",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "255.255.255.255",
        "::1",
        "::",
        "fe80::1",
        "fc00::1",
        "fec0::1",
        "ff02::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "::10.0.0.1",
    ],
)
def test_private_addresses_are_known_in_every_spelling(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_public_addresses_pass(address):
    assert is_public(address)


def test_only_the_typed_host_may_be_private(web, crawl):
    inner = web({"*": page("Inner")}, address="127.0.0.1")
    port = inner.host.partition(":")[2]
    links = [inner.url, f"http://localhost:{port}/by-name", f"http://0x7f.1:{port}/in-hex", "/away", "/own"]
    site = web({"/": page("Home", *links), "/away": redirect(inner.at("/redirected")), "/own": page("Own")})

    status = crawl.run(site.url, allow_private=False)

    assert inner.log == []
    assert status.fates == {"stored": 2, "redirected": 1, "private-address": 4}
    assert crawl.run(allow_private=True).fates.get("private-address") is None


def test_robots_cannot_redirect_to_a_private_address(web, crawl):
    inner = web({})
    site = web({"/robots.txt": redirect(inner.url), "/": page("Home")})

    crawl.run(site.url, allow_private=False, until=lambda: len(site.log) > 1)

    assert inner.log == [] and site.paths == []


class NameServer(asyncio.DatagramProtocol):
    """Knows no name, or says nothing at all."""

    def __init__(self, is_silent):
        self.is_silent, self.names = is_silent, set()

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, sender):
        self.names.add(query[13 : 13 + query[12]].lower())
        if not self.is_silent:
            self.transport.sendto(query[:2] + b"\x81\x83" + query[4:], sender)


@pytest.fixture
async def resolving():
    started = []

    async def start(is_silent):
        transport, server = await asyncio.get_running_loop().create_datagram_endpoint(
            partial(NameServer, is_silent), local_addr=("127.0.0.1", 0), family=socket.AF_INET
        )
        started.append((transport, Router([f"127.0.0.1:{transport.get_extra_info('sockname')[1]}"])))
        return started[-1][1], server

    yield start
    for transport, router in started:
        await router.close()
        transport.close()


async def test_an_unknown_name_is_final(resolving):
    router, _ = await resolving(is_silent=False)

    with pytest.raises(Refused) as caught:
        await router.route("nowhere.test", allow_private=False)

    assert caught.value.fate is Fate.NO_SUCH_HOST and not isinstance(caught.value, Unreachable)


async def test_a_silent_resolver_is_a_time_out_and_few_names_are_asked_at_once(resolving, monkeypatch):
    monkeypatch.setattr(routes, "DNS_SECONDS", 0.4)
    monkeypatch.setattr(routes, "DNS_AT_ONCE", 5)
    router, server = await resolving(is_silent=True)

    looking = asyncio.gather(*(router.route(f"host{n}.test", False) for n in range(10)), return_exceptions=True)
    await asyncio.sleep(0.2)
    assert 0 < len(server.names) <= 5

    assert all(isinstance(result, Unreachable) for result in await looking)
