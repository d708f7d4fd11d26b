"""Which Markdown cells of a native notebook are text answers."""

import pytest

from fairmark.formats.native.layout import NativeLayout
from fairmark.model.notebook import Notebook, NotebookCell

PROMPT = "**Your answer to {}** (double-click, and write below this line):\n\n"
LAYOUT = NativeLayout({"q2": "q2_written", "intro": "intro_written"})


def extract_answers(*sources, tag=None):
    """Return the text answers, by name, of a notebook with Markdown `sources` that have `tag`."""
    cells = [NotebookCell("markdown", source, {"tags": [tag] if tag else []}) for source in sources]
    return {cell.answer_name: cell.text for cell in LAYOUT.arrange_notebook(Notebook(cells, {}))}


@pytest.mark.parametrize("tag", [None, "q2_written"])
@pytest.mark.parametrize(
    "heading",
    [
        PROMPT.format("q2"),
        "**Answer to q2.** ",
        "**Answer to Q2 (2 points):** ",
        "Answer for q2 ",
        "### Your answer (q2)\n",
        "<!-- q2_written -->\n",
        "q2_written: ",
    ],
)
def test_only_the_heading_is_removed_from_a_text_answer(heading, tag):
    text = "-1, since the odds are 3:1.\nSo it is."
    assert extract_answers(heading + text, tag=tag) == {"q2_written": text}
    assert extract_answers(heading, tag=tag) == {}


def test_a_tagged_answer_may_start_like_a_heading():
    text = "Answer 1 is better."
    assert extract_answers(text, tag="q2_written") == {"q2_written": text}


def test_the_prompt_is_removed_for_any_question_id():
    assert extract_answers(PROMPT.format("intro"), tag="intro_written") == {}


def test_an_answer_in_two_cells_is_joined():
    answers = extract_answers("Answer to q2: One.", "Answer to q2: Two.")
    assert answers == {"q2_written": "One.\n\nTwo."}
