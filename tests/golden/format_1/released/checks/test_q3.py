# Public checks. Grading uses the course's own copy, so editing this changes no mark.
from fairmark import assert_rate, check

GAMES = 5000


@check(points=1)
def test_four_rolls(student):
    """simulate_chance estimates the chance for four rolls"""
    assert_rate(lambda rng: student.simulate_chance(4, GAMES, rng), 671 / 1296, n=GAMES)
