"""The entry point of a `SpawnLauncher` process: it connects to the launcher and runs the guest."""

import os
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import cast

import psutil

from fairmark.sandbox.guest import Guest
from fairmark.sandbox.processes import kill_descendants


def main(guest_module: str, *libraries: str) -> None:
    launcher_pid, port, token = sys.stdin.read().split()
    threading.Thread(target=_exit_with_process, args=[int(launcher_pid)], daemon=True).start()
    guest = cast(Guest, import_module(guest_module))
    guest.preload_libraries(libraries)  # before the connection, so outside the time limits
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(token.encode())
    guest.serve_requests(connection, after_fork=lambda: None)


def _exit_with_process(pid: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(pid).wait()
    kill_descendants(os.getpid())
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
