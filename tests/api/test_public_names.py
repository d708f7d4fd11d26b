"""The public API at run time: lazy imports, docstrings and the two uses of `check`."""

import doctest
import inspect
import subprocess
import sys
from typing import get_overloads

import pytest

import fairmark
from fairmark.errors import InputError
from fairmark.grading import checks


def list_imported_modules(code):
    command = [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, encoding="utf-8").split())


def test_importing_the_package_imports_neither_numpy_nor_scipy():
    assert not {"numpy", "scipy"} & list_imported_modules("import fairmark; dir(fairmark)")


def test_the_public_names_import_no_sandbox():
    assert "fairmark.sandbox" not in list_imported_modules("from fairmark import *")


def test_dir_lists_exactly_the_public_names():
    assert {name for name in dir(fairmark) if not name.startswith("_")} == set(fairmark.__all__)


def test_an_unknown_name_raises_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'assert_clsoe'"):
        _ = fairmark.assert_clsoe


def test_drawing_is_importable_from_its_documented_path():
    from fairmark.sandbox.drawing import Drawing

    assert Drawing is fairmark.Drawing


@pytest.mark.parametrize("name", fairmark.__all__)
def test_the_docstring_names_every_parameter(name):
    value = getattr(fairmark, name)
    variants = [value, *get_overloads(value)]
    parameters = {name for variant in variants for name in inspect.signature(variant).parameters}
    assert [name for name in parameters if f"`{name}`" not in value.__doc__] == []


@pytest.mark.parametrize("name", fairmark.__all__)
def test_the_docstring_example_runs(name):
    value = getattr(fairmark, name)
    example = doctest.DocTestParser().get_doctest(value.__doc__, {name: value}, name, None, 0)
    results = doctest.DocTestRunner(verbose=False).run(example)
    assert results.attempted > 0
    assert results.failed == 0


def test_the_decorator_overload_has_the_keywords_and_defaults_of_the_implementation():
    def get_defaults(function):
        parameters = inspect.signature(function).parameters
        return {name: parameter.default for name, parameter in parameters.items()}

    assert get_defaults(get_overloads(fairmark.check)[0]) == get_defaults(checks.check)


def test_the_decorator_returns_the_function():
    def check_mean(student):
        fairmark.assert_close(student.mean, 1)

    assert fairmark.check(points=1)(check_mean) is check_mean


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([len], {}, "only keywords.* not <built-in function len>"),
        ([2], {"hidden": True}, "only keywords.* not 2"),
        ([], {"pionts": 1}, "pionts"),
        ([3], {}, r'check\("q3"\) in a notebook'),
    ],
)
def test_invalid_arguments_of_check_raise_type_error(arguments, options, message):
    with pytest.raises(TypeError, match=message):
        fairmark.check(*arguments, **options)


def test_checking_a_question_needs_a_notebook_and_does_nothing_during_grading(monkeypatch):
    with pytest.raises(InputError, match="for notebooks"):
        fairmark.check("q1")
    monkeypatch.setenv("FAIRMARK_SANDBOX", "1")
    assert fairmark.check("q1") is None
