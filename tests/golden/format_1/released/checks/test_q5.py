# Public checks. Grading uses the course's own copy, so editing this changes no mark.
from fairmark import check


@check(points=0)
def test_option(student):
    """q5_choice is one of the options"""
    choice = student.q5_choice
    assert isinstance(choice, str) and choice in ("mean", "median"), "Not an option."
