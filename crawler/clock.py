"""Unix time that never jumps, so that setting the system's clock cannot shorten a pause."""

import time

_OFFSET = time.time() - time.monotonic()


def now() -> float:
    return time.monotonic() + _OFFSET
