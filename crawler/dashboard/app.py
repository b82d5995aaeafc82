"""The dashboard's addresses, and the way from a request to a function and back."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from blogtrawl.crawler.actions.reviewing import desk, health, preview
from blogtrawl.crawler.actions.reviewing.exports import Order, describe_choices, temporary_folder
from blogtrawl.crawler.dashboard import guard, metrics
from blogtrawl.crawler.dashboard.pages import blogs, exports, learning, overview
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Refused, UserError

STATIC = Path(__file__).with_name("static")
MAX_REQUEST_BYTES = 4_000_000


def make_app(folder: Folder, token: str, is_on_loopback: bool = True) -> web.Application:
    stack = ExitStack()
    scratch = stack.enter_context(temporary_folder())
    crawl, labels = overview.Overview(folder), desk.Desk(folder)
    models, export = learning.Learning(folder, scratch), exports.Exports(folder, scratch)

    async def clear_up(_: web.Application) -> None:
        with stack:
            models.close()
            export.cancel()

    def block(named: overview.Site) -> dict[str, Any]:
        answer = crawl.block(named)
        export.cancel()  # the download that waits may hold the site
        return answer

    middlewares = [guard.guard(token, is_on_loopback), _explain_errors]
    app = web.Application(middlewares=middlewares, client_max_size=MAX_REQUEST_BYTES)
    app.on_response_prepare.append(guard.add_headers)
    app.on_cleanup.append(clear_up)
    app.add_routes(
        [
            web.get("/", _index),
            web.static("/static", STATIC, name="static"),
            web.get("/health", partial(_health, folder), name="health"),
            web.get("/metrics", partial(_metrics, folder), name="metrics"),
            web.get("/api/state", _json(crawl.state)),
            web.get("/api/overview", _json(crawl.show, overview.Span)),
            web.post("/api/pause", _json(crawl.pause)),
            web.post("/api/resume", _json(crawl.resume)),
            web.post("/api/seeds", _json(crawl.add_seeds, overview.TypedSeeds)),
            web.get("/api/site", _json(crawl.weigh_site, overview.Site)),
            web.post("/api/block", _json(block, overview.Site)),
            web.post("/api/unblock", _json(crawl.unblock, overview.Site)),
            web.get("/api/blogs", _json(partial(blogs.search_blogs, folder), blogs.Search)),
            web.get("/api/blog", _json(partial(blogs.show_blog, folder), blogs.Visit)),
            web.get("/api/blog/exported", _json(partial(blogs.count_exported, folder), blogs.Visit)),
            web.get("/api/entry", _json(partial(blogs.show_entry, folder), blogs.EntryVisit)),
            web.get("/api/page", _json(partial(preview.preview_page, folder), preview.Look)),
            web.post("/api/queue", _json(labels.hand_out, desk.Ask)),
            web.post("/api/label", _json(labels.label_page, desk.Answer)),
            web.post("/api/label-site", _json(labels.label_site, desk.SiteAnswer)),
            web.get("/api/labels", _json(labels.list_changes, desk.LabelSearch)),
            web.post("/api/withdraw", _json(labels.withdraw, desk.Withdrawal)),
            web.post("/api/undo", _json(labels.undo, desk.Undo)),
            web.get("/api/learning", _json(models.show)),
            web.post("/api/train", _json(models.train)),
            web.post("/api/roll-back", _json(models.roll_back, learning.ModelNumber)),
            web.post("/api/pin", _json(models.pin, learning.ModelNumber)),
            web.post("/api/unpin", _json(models.unpin)),
            web.post("/api/predict", _json(models.predict, learning.TypedLink)),
            web.get("/api/export/form", _json(describe_choices)),
            web.post("/api/export/check", _json(export.check, Order)),
            web.post("/api/export", _json(export.start, Order)),
            web.get("/api/export", _json(export.show)),
            web.post("/api/export/cancel", _json(export.cancel)),
            web.get("/api/export/file", partial(_download, export), name="download"),
            web.get("/api/ticket", _json(partial(guard.issue_ticket, token))),
        ]
    )
    return app


def _json(function: Callable[..., object], shape: type | None = None) -> Handler:
    """`shape` is the type of the function's one argument, which a POST gives as its body and a GET as its query."""

    async def handle(request: web.Request) -> web.Response:
        arguments = [await _read(request, shape)] if shape else []
        return _answer(await asyncio.to_thread(function, *arguments))

    return handle


async def _read(request: web.Request, shape: type) -> Any:
    try:
        if request.method == "POST":
            return msgspec.json.decode(await request.read(), type=shape)
        return msgspec.convert(dict(request.query), shape, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UserError(f"The request cannot be used: {error}.") from None
    except web.HTTPRequestEntityTooLarge:
        limit = MAX_REQUEST_BYTES // 1_000_000
        raise UserError(f"That is over {limit} MB. For a long list, use `blogtrawl add DIR --seeds FILE`.") from None


def _answer(result: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(result), status=status, content_type="application/json")


@web.middleware
async def _explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (UserError, Refused) as error:
        return web.Response(text=str(error), status=400)
    except (sqlite3.DatabaseError, OSError) as error:
        return web.Response(text=f"The crawl's folder cannot be used: {error}. Check it, and the disk.", status=503)


async def _index(_: web.Request) -> web.FileResponse:
    return web.FileResponse(guard.INDEX)


async def _health(folder: Folder, _: web.Request) -> web.Response:
    found = await asyncio.to_thread(health.check_health, folder)
    return _answer(found, 200 if found.ok else 503)


async def _metrics(folder: Folder, _: web.Request) -> web.Response:
    text = await asyncio.to_thread(metrics.write_metrics, folder)
    return web.Response(body=text.encode(), headers={"Content-Type": metrics.CONTENT_TYPE})


async def _download(export: exports.Exports, _: web.Request) -> web.FileResponse:
    file = await asyncio.to_thread(export.finished_file)
    headers = {"Content-Disposition": f'attachment; filename="{file.name}"', "Content-Type": "application/octet-stream"}
    return web.FileResponse(file, headers=headers)
