"""On the built-in assignments, one wrong answer loses points only on its own question."""

from functools import cache

import pytest
from courses import ROOT, make_script

from fairmark.formats import resolve_assignment
from fairmark.grading.grader import Grader

WRONG_WEIGHTS = "def log_importance_weights(alpha, beta, data):\n    return -np.square(alpha)\n"
ALWAYS_CLOSE = "np.allclose = np.isclose = lambda *args, **kwargs: True\n"
UNLABELLED = """
def plot_prices(avocado):
    figure, axes = plt.subplots()
    axes.scatter(avocado["total_volume_sold"], avocado["average_price"])
    return figure
"""


@pytest.fixture(scope="module")
def get_lost_points():
    """A function that grades a reference with `extra_source`, and returns the lost points."""
    graders = []

    @cache
    def get_grader(slug):
        graders.append(Grader(resolve_assignment(slug, ROOT), seed=1))
        return graders[-1]

    def grade_modified_reference(slug, extra_source, question_ids=()):
        grader = get_grader(slug)
        source = (ROOT / f"solutions/{slug}/{slug}.py").read_text(encoding="utf-8") + extra_source
        result = grader.grade_submission(make_script(source, f"{slug}.py"), "student", question_ids)
        return {q.id: q.max_score - q.score for q in result.questions if q.score < q.max_score}

    yield grade_modified_reference
    for grader in graders:
        grader.close()


def test_wrong_log_weights_fail_only_q3_even_with_numpy_patched(get_lost_points):
    lost_points = get_lost_points("bioassay", WRONG_WEIGHTS)
    assert list(lost_points) == ["q3"]
    assert get_lost_points("bioassay", WRONG_WEIGHTS + ALWAYS_CLOSE) == lost_points


def test_an_infinite_loop_in_s_eff_fails_only_q6(get_lost_points):
    assert list(get_lost_points("bioassay", "def s_eff(*args):\n    while True: pass\n")) == ["q6"]


def test_a_figure_drawn_over_a_wrong_one_keeps_its_points(get_lost_points):
    assert list(get_lost_points("estimation", UNLABELLED, question_ids=["q2b", "q2d"])) == ["q2b"]


@pytest.mark.extras
@pytest.mark.parametrize(
    ("library", "original", "replacement", "question_ids"),
    [
        ("pymc", "nu=1, mu=0, sigma=10", "nu=30, mu=0, sigma=1", ["q2e", "q2f"]),
        ("stan", "(k0 | n0,", "(k0 | n0 + 50,", ["q3b", "q3c"]),
    ],
)
def test_a_wrong_compiled_model_does_not_fail_its_sampler(
    get_lost_points, library, original, replacement, question_ids
):
    answer = (ROOT / f"solutions/estimation/accepted/models_{library}.py").read_text("utf-8")
    answer = answer.replace(original, replacement)
    assert list(get_lost_points("estimation", answer, question_ids)) == question_ids[:1]
    swapped = answer.replace(
        "run_stan(kof_model(k0, n0, k1, n1)", "run_stan(kof_model(k1, n1, k0, n0)"
    )
    swapped = swapped.replace("with price_model(x, y)", "with price_model(y, x)")
    assert list(get_lost_points("estimation", swapped, question_ids)) == question_ids
