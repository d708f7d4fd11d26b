import numpy as np
import pytest

from fairmark.assertions.streams import seed_streams


@pytest.fixture
def streams():
    with seed_streams(np.random.SeedSequence(1)) as streams:
        yield streams
