"""How many processes may work at once: one to a core, and under Make only those that it grants."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


class Slots:
    """The first slot is this process's own. With a job server, each other one takes a token."""

    def __init__(self, most: int, server: int | None = None) -> None:
        self.most, self._server = most, server
        self._taken, self._tokens = 0, list[bytes]()

    def take(self) -> bool:
        """Never waits."""
        if self._taken >= self.most:
            return False
        if self._taken and self._server is not None:
            try:
                token = os.read(self._server, 1)
            except BlockingIOError:
                return False
            self._tokens.append(token)
        self._taken += 1
        return True

    def give_back(self) -> None:
        self._taken -= 1
        if self._tokens and self._server is not None:
            os.write(self._server, self._tokens.pop())


@contextmanager
def slots_for(jobs: int | None) -> Iterator[Slots]:
    """`jobs` is the most that the user allows, if there is such a limit."""
    with ExitStack() as stack:
        server = _open_job_server(os.environ.get("MAKEFLAGS", ""))
        if server is not None:
            stack.callback(os.close, server)
        is_one_of_makes = server is None and "MAKELEVEL" in os.environ
        yield Slots(jobs or (1 if is_one_of_makes else _cores()), server)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _open_job_server(flags: str) -> int | None:
    """Opens its pipe anew, as reading without waiting must not change how Make itself reads."""
    options = flags.partition(" -- ")[0]  # Variables follow, which may hold any text.
    named = re.findall(r"--jobserver-(?:auth|fds)=((?:\\.|\S)+)", options)
    address = re.sub(r"\\(.)", r"\1", named[-1]) if named else ""
    if address.startswith("fifo:"):
        ends = [address.removeprefix("fifo:")]
    elif re.fullmatch(r"[0-9]+,[0-9]+", address):
        ends = [f"/proc/self/fd/{number}" for number in address.split(",")]
    else:
        return None
    with suppress(OSError):
        # Make names its descriptors even to a recipe for which it has closed them.
        first, last = os.stat(ends[0]), os.stat(ends[-1])
        if stat.S_ISFIFO(first.st_mode) and os.path.samestat(first, last):
            return os.open(ends[0], os.O_RDWR | os.O_NONBLOCK)
    return None
