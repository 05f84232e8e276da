"""Runs numbered tasks in forked processes, which start with all that this one has in memory."""

from __future__ import annotations

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import NoReturn

from vdialects.jobs.slots import Slots

Work = Callable[[int], bytes]
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_PAUSE_SECONDS = 0.25
"""How often to look for a free slot while every worker is busy."""


def share_out(work: Work, tasks: Iterable[int], slots: Slots) -> Generator[tuple[int, bytes]]:
    """Each task with its answer, as they come. Closing the generator ends the workers.

    A task whose worker raises an exception or dies gets no answer, and then no more are begun.
    """
    pending, workers = deque(tasks), _Workers(work, slots)
    running: dict[Connection, int] = {}

    def hand_out(worker: Connection) -> None:
        running[worker] = pending.popleft()
        with suppress(OSError):  # If it has died, that shows when its answer is read.
            worker.send(running[worker])

    try:
        while True:
            while pending and (worker := workers.start()):
                hand_out(worker)
            if not running:
                return
            ready = wait(list(running), _PAUSE_SECONDS)
            for worker in [each for each in running if each in ready]:
                task, answer = running.pop(worker), _answer_of(worker)
                if answer is None:
                    pending.clear()
                if pending:
                    hand_out(worker)
                else:
                    workers.end(worker)
                if answer is not None:
                    yield task, answer
    finally:
        workers.end_all()


def _answer_of(worker: Connection) -> bytes | None:
    try:
        return worker.recv_bytes()
    except (EOFError, OSError):
        return None


class _Workers:
    """Each holds a slot for as long as it lives."""

    def __init__(self, work: Work, slots: Slots) -> None:
        self._work, self._slots = work, slots
        self._processes: dict[Connection, int] = {}

    def start(self) -> Connection | None:
        with _undisturbed():
            if not self._slots.take():
                return None
            try:
                ours, theirs = Pipe()
                process = os.fork()
            except OSError:
                self._slots.give_back()
                return None
            if process == 0:
                self._serve(theirs, unused=[ours, *self._processes])
            theirs.close()
            self._processes[ours] = process
            return ours

    def _serve(self, parent: Connection, unused: Iterable[Connection]) -> NoReturn:
        """Also ends if the parent does. It runs none of the parent's clean-ups."""
        try:
            for connection in unused:
                connection.close()
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            while True:
                parent.send_bytes(self._work(parent.recv()))
        finally:
            os._exit(1)

    def end(self, worker: Connection) -> None:
        with _undisturbed():
            process = self._processes.pop(worker)
            # Where SIGCHLD is ignored, a process that has died is gone at once.
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
            worker.close()
            self._slots.give_back()

    def end_all(self) -> None:
        with _undisturbed():
            for worker in list(self._processes):
                self.end(worker)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Ctrl-C waits, so that it can lose neither a process nor a token."""
    caught: list[int] = []
    # Whichever thread a signal comes to, Python runs its handler in the main one.
    numbers = _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    before = {
        each: signal.signal(each, lambda number, _: caught.append(number)) for each in numbers
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
        for number in caught:
            signal.raise_signal(number)
