"""An analysis process: answers each message on standard input, in order, and ends when the crawl closes it."""

import gc
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import LENGTH, Analysis, Answers, Job, Setup, framed
from blogtrawl.storage.records import Fate, UserError

READ_BYTES = 1 << 18


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's stray print must not pass for an answer
    analyser, batch_size = None, 1
    for waiting in _arrivals():
        while waiting:
            if isinstance(waiting[0], Setup):
                batch_size = waiting[0].batch_size
                analyser, answer = _set_up(analyser, waiting[0])
                batch = Answers([answer])
            else:
                assert analyser
                began = time.monotonic()
                batch = Answers(analyser.analyse(_leading_jobs(waiting[:batch_size])), time.monotonic() - began)
            del waiting[: len(batch.analyses)]
            answers.write(framed(batch))
            answers.flush()


def _arrivals() -> Iterator[list[Setup | Job]]:
    """The messages that have come whole since the last look."""
    decode = msgspec.msgpack.Decoder(Setup | Job).decode
    buffer = bytearray()
    while data := os.read(sys.stdin.fileno(), READ_BYTES):
        buffer += data
        messages = []
        while len(buffer) >= LENGTH.size and len(buffer) >= (end := LENGTH.size + LENGTH.unpack_from(buffer)[0]):
            messages.append(decode(buffer[LENGTH.size : end]))
            del buffer[:end]
        yield messages


def _leading_jobs(messages: list[Setup | Job]) -> list[Job]:
    jobs = []
    for message in messages:
        if isinstance(message, Setup):
            break
        jobs.append(message)
    return jobs


def _set_up(analyser: Analyser | None, setup: Setup) -> tuple[Analyser | None, Analysis]:
    try:
        if analyser:
            analyser.set_up(setup)
        else:
            analyser = Analyser(setup)
            gc.freeze()
            gc.set_threshold(20_000)
    except (UserError, OSError) as error:
        return analyser, Analysis(Fate.UNREADABLE, str(error))
    return analyser, Analysis(Fate.WAITING)


if __name__ == "__main__":
    os.setpgid(0, 0)  # Ctrl-C is for the crawl, which still needs its answers
    with suppress(ConnectionError):  # the crawl was killed
        serve()
    os._exit(0)
