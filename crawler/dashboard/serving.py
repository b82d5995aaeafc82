"""Listening: where, under which token, and until when."""

import asyncio
import errno
import os
import re
import secrets
import signal

from aiohttp import web
from yarl import URL

from blogtrawl.crawler.base.terminal import say
from blogtrawl.crawler.dashboard.app import make_app
from blogtrawl.crawler.dashboard.guard import is_loopback
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

TOKEN_VARIABLE = "BLOGTRAWL_TOKEN"
EVERYWHERE = ("", "0.0.0.0", "::")


def choose_token() -> str:
    """The user's own, or else a new one."""
    if token := os.environ.get(TOKEN_VARIABLE, "").strip():
        if not re.fullmatch(r"[!-~]{16,200}", token):
            raise UserError(
                f"{TOKEN_VARIABLE} needs 16 to 200 ASCII characters and no space. Unset it to have one made."
            )
        return token
    return secrets.token_urlsafe(24)


async def serve(folder: Folder, host: str, port: int) -> None:
    """Until a signal says otherwise. Then its exports are cleared away."""
    token, stop = choose_token(), asyncio.Event()
    hang_up = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]  # nohup ignores it
    for number in (signal.SIGINT, signal.SIGTERM, *hang_up):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    runner = web.AppRunner(make_app(folder, token, is_loopback(host)), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        await _listen(runner, host, port)
        address = URL.build(
            scheme="http", host="localhost" if host in EVERYWHERE else host, port=runner.addresses[0][1], path="/"
        )
        say(f"Serving the dashboard of {folder.path}. Ctrl-C stops it, and leaves the crawl as it is.")
        if not is_loopback(host):
            say("Other machines can connect, with the token. It travels unencrypted: use a network that you trust.")
        print(address.with_query(token=token), flush=True)
        await stop.wait()
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is taken. Choose another with --port, or any free one with --port 0."
            ) from None
        raise UserError(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from None
