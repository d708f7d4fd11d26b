"""The sandbox's `Guest` for Python programs."""

import socket
from collections.abc import Callable, Sequence
from typing import NoReturn

from fairmark.runtimes.python.interpreter import PythonInterpreter
from fairmark.runtimes.python.libraries import preload_library
from fairmark.runtimes.server import RequestServer
from fairmark.values.adapters import cmdstan


def prepare_confinement() -> list[str]:
    from fairmark.runtimes.python.startup import sitecustomize  # needs Linux

    sitecustomize.install_shims()
    return cmdstan.list_readable_paths()


def preload_libraries(names: Sequence[str]) -> None:
    for name in names:
        preload_library(name)


def serve_requests(connection: socket.socket, after_fork: Callable[[], None]) -> NoReturn:
    RequestServer(connection, PythonInterpreter, after_fork).serve_forever()
