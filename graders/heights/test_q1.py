"""q1. The adults."""

import numpy as np
import pandas as pd
from answers import select_columns
from hypothesis import given, settings
from populations import generate_measurements, small_samples
from scipy import stats
from worked_example import HEIGHTS, read_census

from fairmark import assert_close, assert_sample, check


def sort_by_height(people):
    """Sort the table `people` by height, because an answer's rows may be in any order."""
    return select_columns(people, "height", "weight", "age", "male").sort_values("height")


@check(points=1)
def test_adults(student, data_dir):
    """adults keeps the 352 adults of the census, and those aged exactly 18 in any table"""
    people = sort_by_height(student.adults(read_census(data_dir)))
    assert len(people) == 352, f"adults keeps {len(people)} rows of the census, not 352."
    small_table = pd.DataFrame(
        {"height": [140.0, 150, 160], "weight": [35.0, 42, 51], "age": [17.5, 18, 40], "male": 0}
    )
    assert_close(sort_by_height(student.adults(small_table)), small_table[1:])


@check(points=1, hidden=True)
def test_adults_fresh(student, rng):
    """adults is right for another census"""
    age = rng.permutation(np.append(rng.integers(1, 80, 30), [0, 17, 17.9, 18, 18, 18.5, 19, 88]))
    people = pd.DataFrame({"height": rng.uniform(130, 180, 38), "weight": rng.uniform(28, 60, 38)})
    people = people.assign(age=age, male=rng.integers(0, 2, 38))
    assert_close(sort_by_height(student.adults(people)), sort_by_height(people[age >= 18]))


@check(points=0.5)
def test_describe_examples(student):
    """describe_heights matches the worked examples"""
    assert_close(student.describe_heights(HEIGHTS), (156, np.sqrt(43)))
    assert_close(student.describe_heights(np.array([160.0, 170.0, 180.0])), (170, 10))


@check(points=0.5, hidden=True)
@settings(max_examples=3)
@given(sample=small_samples)
def test_describe_fresh(student, reference, sample):
    """describe_heights is right for other people"""
    heights, _ = sample
    assert_close(student.describe_heights(heights), reference.describe_heights(heights))


@check(points=1)
def test_simulate(student):
    """simulate_heights draws from the normal distribution of the worked example"""
    normal = stats.norm(156, np.sqrt(43))
    assert_sample(
        lambda rng: student.simulate_heights(HEIGHTS, 3000, rng),
        normal,
        size=3000,
        names=["height"],
    )


@check(points=1, hidden=True)
def test_simulate_fresh(student, rng):
    """simulate_heights follows the heights and the size that it is given"""
    heights, _ = generate_measurements(rng, 5)
    normal = stats.norm(heights.mean(), heights.std(ddof=1))
    assert_sample(
        lambda rng: student.simulate_heights(heights, 5000, rng),
        normal,
        size=5000,
        names=["height"],
    )
