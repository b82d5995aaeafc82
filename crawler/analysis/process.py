"""An analysis process: answers each message on standard input, in order, and ends when the crawl closes it."""

import gc
import os
import sys
from contextlib import suppress

import msgspec

from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import LENGTH, Analysis, Job, Setup, framed
from blogtrawl.storage.records import Fate, UserError


def serve() -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's stray print must not pass for an answer
    decode = msgspec.msgpack.Decoder(Setup | Job).decode
    analyser = None
    while len(head := requests.read(LENGTH.size)) == LENGTH.size:
        message = decode(requests.read(*LENGTH.unpack(head)))
        if isinstance(message, Job):
            assert analyser
            answer = analyser.analyse(message)
        else:
            analyser, answer = _set_up(analyser, message)
        answers.write(framed(answer))
        answers.flush()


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
    with suppress(BrokenPipeError, msgspec.DecodeError):  # the crawl was killed, perhaps in mid-message
        serve()
    os._exit(0)
