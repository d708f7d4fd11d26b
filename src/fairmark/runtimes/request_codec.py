"""Serialises requests. The grader process is trusted, so this direction may use pickle."""

import io
import pickle
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal

import numpy as np

from fairmark.runtimes.requests import Request

ReferenceKind = Literal["handle", "callback"]

_IMPORTABLE_PACKAGES = sys.stdlib_module_names | {"fairmark", "numpy", "pandas", "scipy", "sklearn"}


class ObjectReference:
    """An argument that refers to an object in some sandbox, and is never copied."""

    def get_handle(self, session: object) -> int | None:
        """Return the object's handle if it lives in the process of `session`."""
        raise NotImplementedError


def encode_request(
    request: Request, session: object = None, register_callback: Callable[[Any], int] = id
) -> bytes:
    """Pickle `request` for the process of `session`.

    Data is copied. A function of the grader, or an object of another session, stays here and is
    sent as the number that `register_callback` gives it.
    """
    buffer = io.BytesIO()
    _RequestPickler(buffer, session, register_callback).dump(request)
    return buffer.getvalue()


def decode_request(frame: bytes, resolve: Callable[[ReferenceKind, int], object]) -> Request:
    """Unpickle `frame`, calling `resolve` for each handle or callback in it."""
    request: Request = _RequestUnpickler(frame, resolve).load()
    return request


class _RequestPickler(pickle.Pickler):
    def __init__(
        self, buffer: io.BytesIO, session: object, register_callback: Callable[[Any], int]
    ) -> None:
        super().__init__(buffer, protocol=4)  # under 5, a read-only array would arrive read-only
        self._session = session
        self._register_callback = register_callback

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.float64:  # NumPy's own pickle of a scalar is slower
            return np.float64, (float(value),)
        if isinstance(value, np.random.Generator):
            return _reduce_generator(value)
        if isinstance(value, ObjectReference):
            if (handle := value.get_handle(self._session)) is not None:
                return _resolve_reference, ("handle", handle)
        elif not isinstance(value, FunctionType) or _is_importable(value):
            return NotImplemented
        return _resolve_reference, ("callback", self._register_callback(value))


class _RequestUnpickler(pickle.Unpickler):
    def __init__(self, frame: bytes, resolve: Callable[[ReferenceKind, int], object]) -> None:
        super().__init__(io.BytesIO(frame))
        self._resolve = resolve

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _resolve_reference.__name__):
            return self._resolve
        return super().find_class(module, name)


def _resolve_reference(kind: ReferenceKind, number: int) -> object:
    raise pickle.UnpicklingError(f"only decode_request can resolve {kind} {number}")


def _is_importable(function: FunctionType) -> bool:
    package = (function.__module__ or "").partition(".")[0]
    return package in _IMPORTABLE_PACKAGES and "<" not in function.__qualname__


def _reduce_generator(rng: np.random.Generator) -> tuple[Any, ...]:
    """Send the stream of `rng`, and reseed it, so that no answer steers the grader's next draws."""
    kind, state = type(rng.bit_generator), rng.bit_generator.state
    seeds = np.random.SeedSequence(rng.bit_generator.random_raw(4)).generate_state(8).tolist()
    rng.bit_generator.state = kind(seeds[:4]).state
    return _restore_generator, (kind, state, seeds[4:])


def _restore_generator(
    kind: type[np.random.BitGenerator], state: dict[str, Any], spawn_seed: list[int]
) -> np.random.Generator:
    bit_generator = kind(spawn_seed)
    bit_generator.state = state
    return np.random.Generator(bit_generator)
