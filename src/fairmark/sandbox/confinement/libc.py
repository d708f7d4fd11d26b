"""Calls the C library functions for which Python has no binding."""

import ctypes
import os
from enum import IntEnum

_LIBC = ctypes.CDLL(None, use_errno=True)


class Option(IntEnum):
    """The options of prctl(2), from linux/prctl.h."""

    SET_PDEATHSIG = 1
    GET_DUMPABLE = 3
    SET_DUMPABLE = 4
    SET_NAME = 15
    GET_NAME = 16
    SET_SECUREBITS = 28
    SET_CHILD_SUBREAPER = 36
    SET_NO_NEW_PRIVS = 38
    CAP_AMBIENT = 47


def call_function(name: str, *arguments: object) -> int:
    """Call the C function `name` with `arguments`. Raise OSError if it returns -1."""
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_LIBC, name)(*words)
    if result == -1:
        error_number = ctypes.get_errno()
        raise OSError(error_number, f"{name}: {os.strerror(error_number)}")
    return result


def call_prctl(option: Option, first_argument: int, second_argument: int = 0) -> None:
    """Call prctl(2) with `option` and its arguments. Raise OSError if it fails."""
    call_function("prctl", option, first_argument, second_argument, 0, 0)
