"""Finds which of a program's names use which, and replaces functions for follow-through."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from fairmark.values.drawing import Drawing

Namespace = dict[str, Any]


class TopLevelAssignment(NamedTuple):
    """A computed assignment, such as `MEAN, COV = prior_parameters()`."""

    names: list[str]
    code: CodeType


class DependencyGraph:
    """Covers `module`, its `assignments`, and its helper modules in `directory`."""

    def __init__(
        self, module: ModuleType, directory: str, assignments: Sequence[TopLevelAssignment]
    ) -> None:
        self._module = module
        self._directory = directory
        self._assignments = assignments

    def find_dependencies(self, names: Collection[str]) -> list[str]:
        """List the global names, defined or not, that calling `names` may depend on."""
        dependencies = {*names, *self._find_reachable_names(names)}
        for assignment in reversed(self._assignments):
            if dependencies.intersection(assignment.names):
                inputs = list(_iterate_names(assignment.code))
                dependencies.update(inputs, self._find_reachable_names(inputs))
        return sorted(dependencies)

    def substitute_functions(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        """Rebind each of `functions` under all its global names, and recompute its dependents."""
        own = vars(self._module)
        wrapped = {name: partial(_call_substitute, each) for name, each in functions.items()}
        by_old_id = {id(own[name]): new for name, new in wrapped.items() if callable(own.get(name))}
        for namespace in self._list_namespaces():
            namespace.update(
                {key: by_old_id[id(old)] for key, old in namespace.items() if id(old) in by_old_id}
            )
        own.update(wrapped)
        self._recompute_assignments(functions)

    def _recompute_assignments(self, changed_names: Collection[str]) -> None:
        """Rerun the assignments that depend on `changed_names`, and that some function reads."""
        own = vars(self._module)
        functions = [name for name, value in own.items() if isinstance(value, FunctionType)]
        read_names = set(self.find_dependencies(functions))
        for assignment in self._assignments:
            inputs = set(self.find_dependencies(list(_iterate_names(assignment.code))))
            if read_names.intersection(assignment.names) and inputs.intersection(changed_names):
                with suppress(Exception):  # the question that needs it fails as before
                    exec(assignment.code, own)

    def _find_reachable_names(self, names: Iterable[str]) -> list[str]:
        own, namespaces = vars(self._module), self._list_namespaces()
        roots = [own[name] for name in names if name in own]
        pending = list(roots)
        reached: dict[int, object] = {}  # by id
        while pending:
            for value in _list_referents(pending.pop(), namespaces):
                if id(value) not in reached:
                    reached[id(value)] = value
                    pending.append(value)
        functions = [each for each in (*roots, *reached.values()) if isinstance(each, FunctionType)]
        undefined = {name for f in functions for name in _iterate_names(f.__code__)} - own.keys()
        return [name for name, value in own.items() if id(value) in reached] + sorted(undefined)

    def _list_namespaces(self) -> list[Namespace]:
        """List the program's globals, and those of the helper modules that it has imported."""
        # Only modules imported after it: reading the others would copy their pages after a fork.
        later = takewhile(lambda other: other is not self._module, reversed(sys.modules.values()))
        namespaces = (vars(other) for other in later if type(other) is ModuleType)
        helpers = (n for n in namespaces if str(n.get("__file__")).startswith(self._directory))
        return [vars(self._module), *helpers]


def _call_substitute(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call `function`. Its figure arrives as a Drawing, but the caller may want to draw on it."""
    value = function(*args, **kwargs)
    if not isinstance(value, Drawing):
        return value
    from fairmark.values.adapters.redraw import redraw_figure

    return redraw_figure(value)


def _list_referents(value: object, namespaces: list[Namespace]) -> list[object]:
    """List the objects that `value` refers to, if it was defined in one of `namespaces`."""
    own_modules = [namespace.get("__name__") for namespace in namespaces]
    if isinstance(value, FunctionType) and any(value.__globals__ is n for n in namespaces):
        names = set(_iterate_names(value.__code__))
        found = [namespace[name] for namespace in namespaces for name in names & namespace.keys()]
        return [*found, *filter(None, [getattr(value, "__wrapped__", None)])]
    if isinstance(value, partial):
        return [value.func]
    if isinstance(value, type):
        return list(vars(value).values()) if value.__module__ in own_modules else []
    if type(value).__module__ in own_modules:
        return [type(value)]
    # Decorators such as functools.cache and np.vectorize keep the function that they wrap.
    return list(filter(None, [getattr(value, "__wrapped__", None)])) if callable(value) else []


def _iterate_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code`, and in the code nested in it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_names(constant)
