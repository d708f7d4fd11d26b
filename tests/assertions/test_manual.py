"""The examples in the manual run, each page as one script."""

import re
from pathlib import Path

import numpy as np
import pytest

from fairmark.assertions.streams import seed_streams

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["assertions.md", "assertions-statistical.md"])
def test_the_examples_run(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) >= 5
    with seed_streams(np.random.SeedSequence(0)):
        exec("\n".join(examples), {})
