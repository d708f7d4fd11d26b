import pytest
from courses import build_course, make_solution

from fairmark.authoring.leaks import find_leaks

SENTENCE = "The mean uses up one degree of freedom."


@pytest.mark.parametrize("template", [' = "{}"', ': str = "{}"', ' = """\n{}\n""".strip()'])
def test_a_model_answer_is_found_however_it_is_assigned(tmp_path, template):
    reference = make_solution().replace(f' = "{SENTENCE}"', template.format(SENTENCE))
    course = build_course(tmp_path, {"solutions/spread/spread.py": reference})
    leaks = find_leaks(course.get_assignment("spread"), {"README.md": SENTENCE.encode()}, {})
    assert list(leaks) == ["README.md holds part of the model answer q2_written"]
