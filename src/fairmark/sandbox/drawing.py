"""The documented import path of `Drawing`."""

from fairmark.values.drawing import Drawing

__all__ = ["Drawing"]
