"""The server's end of one worker process, and all that differs between operating systems."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .assets import PACKAGE
from .calls import messages, send

# The matrices are small, so BLAS threads would only take the cores from other visitors.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# Large arrays go back to the system when they are freed. Left alone, glibc learns to keep them.
_THRIFTY = {"MALLOC_MMAP_THRESHOLD_": str(2**22), "MALLOC_TRIM_THRESHOLD_": str(2**23)}
_NICENESS, _LONG_NICENESS = 5, 10  # The server answers everyone, so it goes first.
_OPEN_FILES = 8192

# In a group of its own, a worker does not hear Ctrl+C: it ends when the server's pipe closes. A new
# session would do that too, but Linux desktops compare priorities only within a session.
_APART: dict[str, Any]
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    _APART = {"creationflags": _FLAGS}
else:
    _APART = {"process_group": 0}


def allow_a_halls_sockets() -> None:
    """A browser opens up to seven, and macOS starts a process with room for 256 in all."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
        if 0 <= now < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


class Process:
    """`hear` gets each of its messages (see worker.py), and last of all ["died", exit code]."""

    def __init__(self, hear: Callable[[list[Any]], None]) -> None:
        self.popen = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=PACKAGE.parent,
            env=_THRIFTY | os.environ | _ONE_THREAD,
            **_APART,
        )
        self._yield(_NICENESS)
        threading.Thread(target=self._listen, args=(hear,), daemon=True).start()

    def _listen(self, hear: Callable[[list[Any]], None]) -> None:
        assert self.popen.stdout
        with self.popen.stdout, suppress(ValueError):  # It died in the middle of a message.
            for message in messages(self.popen.stdout):
                hear(message)
        hear(["died", self.popen.wait()])

    def tell(self, *message: object) -> None:
        assert self.popen.stdin
        with suppress(OSError):  # Its death is heard of anyway.
            send(self.popen.stdin, *message)

    def demote(self) -> None:
        """Let short jobs go before it. There is no way back."""
        self._yield(_LONG_NICENESS)

    def _yield(self, niceness: int) -> None:
        if sys.platform != "win32":
            with suppress(OSError):  # It has died, or the server itself is nicer than this.
                os.setpriority(os.PRIO_PROCESS, self.popen.pid, niceness)

    def end(self) -> None:
        assert self.popen.stdin
        self.popen.kill()
        with suppress(OSError):
            self.popen.stdin.close()
