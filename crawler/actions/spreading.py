"""Spreading the work of an export or an evaluation over processes.

They are plain children that run this file. Those of `multiprocessing` would run the user's script again, or inherit a
notebook's threads. A child ends when its input closes, however its parent ends.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from blogtrawl.crawler.analysis.cores import core_count
from blogtrawl.crawler.base.threads import ONE_THREAD

Job = TypeVar("Job")
Result = TypeVar("Result")

FEWEST_PAGES = 4000  # fewer are exported before the processes have paid for their start
MOST_PROCESSES = 6  # as many as the parent can feed
COMMAND = (sys.executable, "-P", "-m", "blogtrawl.crawler.actions.spreading")


def spread(function: Callable[[Job], Result], jobs: Iterable[Job], pages: int) -> Iterator[Result]:
    """`map(function, jobs)`, for jobs that hold so many pages in all."""
    count = min(core_count(), MOST_PROCESSES) if pages >= FEWEST_PAGES else 1
    return _in_children(function, jobs, count) if count > 1 else map(function, jobs)


def _in_children(function: Callable[[Job], Result], jobs: Iterable[Job], count: int) -> Iterator[Result]:
    idle: SimpleQueue[tuple[subprocess.Popen[bytes], bytes]] = SimpleQueue()  # with what it has yet to be told

    def run(job: Job) -> Result:
        child, opening = idle.get()
        try:
            result: Result = _ask(child, opening + pickle.dumps(job))
        except (OSError, EOFError, pickle.UnpicklingError):  # it is gone; a fault of the job's will show here too
            result = function(job)
        finally:
            idle.put((child, b""))
        return result

    with ExitStack() as stack:
        pickled = pickle.dumps(function)  # sent once, as it may hold a model
        for _ in range(count):
            idle.put((_start(stack), pickled))
        threads = stack.enter_context(ThreadPoolExecutor(count))
        under_way: deque[Future[Result]] = deque()
        for job in jobs:
            under_way.append(threads.submit(run, job))
            if len(under_way) > 2 * count:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()


def _start(stack: ExitStack) -> subprocess.Popen[bytes]:
    """In a session of its own, since Ctrl-C is for the parent."""
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    child = subprocess.Popen(
        COMMAND, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, start_new_session=True
    )
    stack.enter_context(suppress(BrokenPipeError))
    return stack.enter_context(child)


def _ask(child: subprocess.Popen[bytes], request: bytes) -> Any:
    assert child.stdin and child.stdout
    child.stdin.write(request)
    child.stdin.flush()
    return pickle.load(child.stdout)


def _serve() -> None:
    gc.set_threshold(50_000)
    function = pickle.load(sys.stdin.buffer)
    while True:
        pickle.dump(function(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
    os._exit(0)
