import pytest

from fairmark.errors import InputError
from fairmark.formats.native.settings import read_settings


@pytest.mark.parametrize(
    ("setting", "suggestion"),
    [("timelimit = 3", "Did you mean `time_limit`?"), ("points = 3", "does not belong in this")],
)
def test_an_invalid_setting_gets_a_suggestion(tmp_path, setting, suggestion):
    file = tmp_path / "assignment.toml"
    file.write_text(f'title = "T"\n[questions.q1]\n{setting}\n', encoding="utf-8")
    with pytest.raises(InputError, match="line 3") as raised:
        read_settings(file)
    assert suggestion in str(raised.value)


def test_an_assignment_needs_a_question(tmp_path):
    file = tmp_path / "assignment.toml"
    file.write_text('title = "T"\n[questions]\n', encoding="utf-8")
    with pytest.raises(InputError, match=r"line 2: .*questions"):
        read_settings(file)
