"""Ctrl-C, a kill and a closed terminal end the command promptly, quietly and tidily."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NoReturn

from effop_cli.atomic.drafts import remove_own_drafts

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")  # by name, as Windows lacks the last
_SECONDS_TO_NOTICE = 1.0
_SHOW_CURSOR = b"\x1b[?25h\n"  # a progress bar hides it


def exit_code_of(signal_number: int) -> int:
    """Return what a shell reports for a program that this signal ended."""
    return 128 + signal_number


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Turn a signal into `SystemExit`, so that every block tidies up as it is left.

    Python acts on a signal only between steps, and one step of linear algebra can take a minute.
    So a thread watches too, and ends the process if the signal goes unnoticed.
    """
    noticed: list[int] = []

    def stop(number: int, frame: FrameType | None) -> NoReturn:
        noticed.append(number)
        sys.exit(exit_code_of(number))

    def watch() -> None:
        while arrived := receiver.recv(1):  # the number of each signal
            time.sleep(_SECONDS_TO_NOTICE)
            if arrived[0] in numbers and not noticed:
                _exit_at_once(exit_code_of(arrived[0]))

    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    for number in numbers:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.fileno())
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(-1)
        sender.close()
        if noticed:  # a library may have turned the exit into an error of its own
            remove_own_drafts()
            sys.exit(exit_code_of(noticed[0]))


def _exit_at_once(exit_code: int) -> NoReturn:
    try:
        remove_own_drafts()
        if sys.stderr.isatty():
            os.write(sys.stderr.fileno(), _SHOW_CURSOR)
    finally:
        os._exit(exit_code)
