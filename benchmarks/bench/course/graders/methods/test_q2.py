from fairmark import assert_rate, check

REPEATS = 20_000


@check(points=1)
def test_five_values(student):
    """95% intervals from five values cover as they should"""
    assert_rate(lambda rng: student.coverage(5, 0.95, REPEATS, rng), 0.95, n=REPEATS)


@check(points=1, hidden=True)
def test_other_level(student):
    """So do intervals of another level"""
    assert_rate(lambda rng: student.coverage(4, 0.8, REPEATS, rng), 0.8, n=REPEATS)
