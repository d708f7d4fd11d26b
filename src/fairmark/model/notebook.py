"""The one reader of Jupyter notebooks."""

import json
from typing import Any

from msgspec import Struct

from fairmark.errors import InputError


class NotebookCell(Struct, frozen=True):
    cell_type: str  # "code", "markdown" or "raw"
    source: str
    metadata: dict[str, Any]

    @property
    def tags(self) -> list[str]:
        tags = self.metadata.get("tags")
        return [str(tag) for tag in tags] if isinstance(tags, list) else []


class Notebook(Struct, frozen=True):
    cells: list[NotebookCell]
    metadata: dict[str, Any]

    @property
    def code(self) -> str:
        """The source of all code cells."""
        return "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")


def is_notebook_name(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def read_notebook(name: str, content: bytes) -> Notebook:
    """Parse `content`, or raise InputError with a message that names the file `name`.

    The schema is not validated: a notebook with lost or invalid metadata can still be graded.
    """
    try:
        document = json.loads(content)
        if document.get("nbformat", 4) != 4:
            document = _upgrade_document(document)
        cells = [
            NotebookCell(cell["cell_type"] + "", "".join(cell["source"]), _get_metadata(cell))
            for cell in document["cells"]
        ]
        return Notebook(cells, _get_metadata(document))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        reason = f" ({error})" if isinstance(error, ValueError) else ""
        raise InputError(f"{name} is damaged: it is not a Jupyter notebook{reason}.") from None


def _upgrade_document(document: dict[str, Any]) -> Any:
    import nbformat  # takes 0.3 s, which a version 4 notebook does not need to pay

    reader = nbformat.versions[document["nbformat"]]
    try:
        return nbformat.convert(reader.to_notebook_json({"metadata": {}} | document), 4)
    except nbformat.ValidationError as error:
        raise ValueError(error.message) from None


def _get_metadata(node: dict[str, Any]) -> dict[str, Any]:
    metadata = node.get("metadata")
    return metadata if isinstance(metadata, dict) else {}
