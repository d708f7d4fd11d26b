"""The random generators that statistical assertions pass to the code under test."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np


@dataclass
class RandomStreams:
    """A source of independent generators, derived from `seed`.

    `assertion_count` and `run_count` count the assertions and the runs that have used it.
    """

    seed: np.random.SeedSequence
    assertion_count: int = 0
    run_count: int = 0

    def start_assertion(self) -> Iterator[np.random.Generator]:
        """Count an assertion, and return an iterator with a generator for each of its runs.

        The generators do not depend on how many runs earlier assertions needed.
        """
        self.assertion_count += 1
        # A spawn key makes every stream differ from a student's default_rng(42).
        key = (*self.seed.spawn_key, self.assertion_count)
        return self._iter_generators(np.random.SeedSequence(self.seed.entropy, spawn_key=key))

    def _iter_generators(self, seed: np.random.SeedSequence) -> Iterator[np.random.Generator]:
        while True:
            self.run_count += 1
            yield np.random.default_rng(seed.spawn(1)[0])


_current_streams: ContextVar[RandomStreams | None] = ContextVar("streams", default=None)


@contextmanager
def seed_streams(seed: np.random.SeedSequence) -> Iterator[RandomStreams]:
    """Make the statistical assertions in the block reproducible from `seed`, and count them."""
    streams = RandomStreams(seed)
    token = _current_streams.set(streams)
    try:
        yield streams
    finally:
        _current_streams.reset(token)


def create_run_generators(rng: np.random.Generator | None = None) -> Iterator[np.random.Generator]:
    """Return an iterator with a generator for each run of one assertion.

    They derive from the enclosing `seed_streams`, or else from `rng`, or else from fresh entropy.
    """
    streams = _current_streams.get()
    if streams is None:
        entropy = None if rng is None else rng.integers(2**32, size=4).tolist()
        streams = RandomStreams(np.random.SeedSequence(entropy))
    return streams.start_assertion()
