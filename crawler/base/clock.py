"""Unix time that never jumps within a run, so that setting the system's clock cannot change a pause."""

import time

# Both go on while a laptop sleeps: the first on Linux, the second on macOS. That of `time.monotonic` does not.
_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
_OFFSET = time.time() - time.clock_gettime(_CLOCK)

LONGEST_TICK = 30.0  # a longer gap between two ticks was a sleep


def now() -> float:
    return time.clock_gettime(_CLOCK) + _OFFSET


class Stopwatch:
    """The time spent at work, without pauses and without the machine's sleep."""

    def __init__(self, seconds: float = 0.0) -> None:
        self.seconds = seconds
        self._ticked_at = now()

    def tick(self, was_working: bool) -> None:
        elapsed, self._ticked_at = now() - self._ticked_at, now()
        if was_working:
            self.seconds += min(elapsed, LONGEST_TICK)
