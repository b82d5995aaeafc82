"""Running a coroutine from plain code."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import uvloop

Result = TypeVar("Result")


def run_blocking(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Works in a notebook too, where this thread's event loop is taken."""
    if asyncio._get_running_loop() is None:
        return uvloop.run(coroutine)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(lambda: uvloop.run(coroutine)).result()
