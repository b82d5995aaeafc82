"""Running a coroutine from plain code."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import uvloop

Result = TypeVar("Result")


def run_blocking(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Works in a notebook too, where this thread's event loop is taken. An interrupt cancels the coroutine."""
    if asyncio._get_running_loop() is None:
        return uvloop.run(coroutine)
    started: Future[asyncio.Task[Result]] = Future()

    async def run() -> Result:
        started.set_result(task := asyncio.create_task(coroutine))
        return await task

    with ThreadPoolExecutor(1) as thread:
        finished = thread.submit(lambda: uvloop.run(run()))
        try:
            return finished.result()
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # it has just ended by itself
                started.result().get_loop().call_soon_threadsafe(started.result().cancel)
            raise
