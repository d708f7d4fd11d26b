"""Reduces grader files to their public checks and the definitions that those reach."""

import ast
import symtable
from collections.abc import Iterable, Mapping
from pathlib import Path

from fairmark.errors import GraderError
from fairmark.runtimes.python.statements import list_bound_names


def extract_public_sources(
    graders_directory: Path, check_names: Mapping[Path, Iterable[str]]
) -> dict[str, str]:
    """Return the source to release by file name, given each file's public `check_names`."""
    slicer = _Slicer(graders_directory)
    for path, names in check_names.items():
        for name in names:
            slicer.keep_name(path, name)
    return {path.name: module.render_source() for path, module in slicer.modules.items()}


class _ModuleSlice:
    """The statements of the file at `path` that have been kept so far."""

    def __init__(self, path: Path) -> None:
        self.source = path.read_text(encoding="utf-8-sig")
        self.statements = ast.parse(self.source).body
        self.kept_names: set[str] = set()
        self.kept_statements: list[ast.stmt] = []

    def render_source(self) -> str:
        text, previous_gap = "", None
        for node in sorted(self.kept_statements, key=lambda node: (node.lineno, node.col_offset)):
            piece, gap = self._render_statement(node)
            text += "\n" * max(gap, previous_gap) + piece if previous_gap else piece
            previous_gap = gap
        return text + "\n"

    def _render_statement(self, node: ast.stmt) -> tuple[str, int]:
        """Return the text of `node`, and how many line breaks separate it from its neighbours."""
        if isinstance(node, ast.Import | ast.ImportFrom):
            kept = {"*", *self.kept_names}
            node.names = [alias for alias in node.names if kept & {*list_bound_names(alias)}]
            return ast.unparse(node), 1
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first_line = min(part.lineno for part in (node, *node.decorator_list))
            return "\n".join(self.source.split("\n")[first_line - 1 : node.end_lineno]), 3
        return ast.get_source_segment(self.source, node) or "", 2


class _Slicer:
    """Follows names through the grader files and the helper modules of `graders_directory`."""

    def __init__(self, graders_directory: Path) -> None:
        self._import_paths = (graders_directory, graders_directory.parent)
        self.modules: dict[Path, _ModuleSlice] = {}

    def keep_name(self, path: Path, name: str) -> None:
        """Keep the statements of `path` that define or mutate `name`, and all that they use."""
        module = self._get_module(path)
        if name in module.kept_names:
            return
        module.kept_names.add(name)
        for node in module.statements:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._keep_import(module, node, name)
            elif node not in module.kept_statements and name in (
                list_bound_names(node) or _list_mutated_names(node)
            ):
                module.kept_statements.append(node)
                self._keep_dependencies(path, node)

    def _get_module(self, path: Path) -> _ModuleSlice:
        if path not in self.modules:
            self.modules[path] = _ModuleSlice(path)
        return self.modules[path]

    def _keep_import(
        self, module: _ModuleSlice, node: ast.Import | ast.ImportFrom, name: str
    ) -> None:
        for alias in node.names:
            if list_bound_names(alias)[0] not in (name, "*"):
                continue
            if node not in module.kept_statements:
                module.kept_statements.append(node)
            if isinstance(node, ast.ImportFrom) and (
                helper := self._find_helper(node.module or "")
            ):
                self.keep_name(helper, name if alias.name == "*" else alias.name)

    def _keep_dependencies(self, path: Path, statement: ast.stmt) -> None:
        imported_helpers = {
            list_bound_names(alias)[0]: self._find_helper(alias.name)
            for node in ast.walk(ast.Module(self._get_module(path).statements, []))
            if isinstance(node, ast.Import)
            for alias in node.names
        }
        local_names = _find_local_names(statement)
        for node in ast.walk(statement):
            match node:
                case ast.Attribute(ast.Name(owner), name) if helper := imported_helpers.get(owner):
                    self.keep_name(helper, name)
                case ast.Name(name) if name not in local_names:
                    self.keep_name(path, name)
                case ast.ImportFrom(str(source), aliases) if helper := self._find_helper(source):
                    for alias in aliases:
                        self.keep_name(helper, alias.name)

    def _find_helper(self, module: str) -> Path | None:
        for directory in self._import_paths:
            if (path := directory / f"{module}.py").is_file():
                return path
            package = directory / module.partition(".")[0] / "__init__.py"
            if module and package.is_file():
                raise GraderError(f"{package}: a public check's helpers must be single files.")
        return None


def _find_local_names(statement: ast.stmt) -> set[str]:
    """Return a function's local variables, which must not keep a hidden global of the same name."""
    if not isinstance(statement, ast.FunctionDef):
        return set()
    module_scope = symtable.symtable(ast.unparse(statement), "", "exec")
    scopes, local_names, global_names = [module_scope], set[str](), set[str]()
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            is_global = scope is module_scope or symbol.is_global()
            (global_names if is_global else local_names).add(symbol.get_name())
    return local_names - global_names


def _list_mutated_names(node: ast.AST) -> list[str]:
    """List the name that a statement such as `TABLE["x"] = 1` or `rows.append(1)` mutates."""
    match node:
        case ast.Name(name):
            return [name]
        case ast.Assign([inner, *_]) | ast.AugAssign(inner) | ast.Call(inner):
            return _list_mutated_names(inner)
        case ast.Expr(inner) | ast.Attribute(inner) | ast.Subscript(inner):
            return _list_mutated_names(inner)
    return []
