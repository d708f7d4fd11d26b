"""q1e. Reading the plot."""

from answers import get_entry, parse_choice

from fairmark import assert_close, check


def read_choice(answer, key):
    """Return the option that the dict `answer` gives for `key`."""
    return parse_choice(
        get_entry(answer, key), "over", "under", "nominal", name=f"the choice for {key}"
    )


@check(points=0)
def test_form(student):
    """q1e_choice has one of the three options for each mean"""
    for key in ["mu=0", "mu=1"]:
        read_choice(student.q1e_choice, key)


@check(points=2, hidden=True)
def test_choice(student):
    """q1e_choice says how the coverage ends up for both means"""
    answers = [read_choice(student.q1e_choice, key) for key in ["mu=0", "mu=1"]]
    assert_close(answers, ["over", "under"], name="q1e_choice")
