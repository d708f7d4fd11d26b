"""Reads the data out of a Matplotlib figure."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.category import StrCategoryFormatter
from matplotlib.collections import LineCollection, PatchCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import AxLine
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.ticker import FixedLocator
from PIL import Image

from fairmark.values.drawing import Axis, Drawing, DrawnMark, MarkKind, Panel

_PNG_DPI = 72
_PNG_MAX_PIXELS = 720  # along the longer side
_PNG_MAX_INCHES = 16  # on a larger figure, text would be too small to read
_NO_STYLE = ("None", "none", "", " ")
# A text within this fraction of the figure's edge may be a label for all its panels.
_LABEL_MARGIN = 0.15


def read_figure(source: Any, *, include_png: bool = False) -> Drawing:
    """Read the whole figure of `source`, which is a Figure, an Axes or a seaborn grid.

    With `include_png`, the drawing also holds a small rendering.
    """
    figure = source.figure.figure  # a subfigure's `figure` is the root, and the root's is itself
    all_axes = [axes for parent in figure.axes for axes in (parent, *parent.child_axes)]
    panels = tuple(_read_panel(axes) for axes in all_axes if _is_panel(axes))
    return Drawing(panels, _render_png(figure) if include_png else b"")


def _render_png(figure: Any) -> bytes:
    """Render `figure` as a small PNG, or return no bytes if rendering fails."""
    try:
        size = figure.get_size_inches()
        figure.set_size_inches(size * min(1, _PNG_MAX_INCHES / max(size)))
        figure.set_dpi(min(_PNG_DPI, _PNG_MAX_PIXELS / max(figure.get_size_inches())))
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        png = io.BytesIO()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        image.save(png, format="png", compress_level=2)
    except Exception:  # such as invalid TeX in a label; the data can still be checked
        return b""
    return png.getvalue()


def _is_panel(axes: Any) -> bool:
    return bool(axes.get_visible()) and axes.get_label() != "<colorbar>"


def _read_panel(axes: Any) -> Panel:
    # Read the axes first: that resolves the automatic limits, on which the transforms depend.
    x, y = _read_axis(axes, "x"), _read_axis(axes, "y")
    marks = [*_read_lines(axes), *_read_collections(axes), *_read_patches(axes)]
    return Panel(x, y, tuple(mark for mark in marks if mark is not None))


def _read_axis(axes: Any, name: str) -> Axis:
    """Read the axis of `axes` whose `name` is "x" or "y"."""
    axis = getattr(axes, f"{name}axis")
    low, high = sorted(map(float, getattr(axes, f"get_{name}lim")()))
    label = _read_text(axis.label) or _find_figure_label(axes.figure, name)
    return Axis(label, str(axis.get_scale()), (low, high), _read_named_ticks(axis))


def _read_text(text: Any) -> str:
    return str(text.get_text()).strip() if text.get_visible() else ""


def _find_figure_label(figure: Any, name: str) -> str:
    """Return the label that `figure` gives the axis `name` of all its panels, or ""."""
    for owner in (figure, figure.figure):
        if label := getattr(owner, f"get_sup{name}label")().strip():
            return str(label)
        for text in owner.texts:
            left, bottom = text.get_position()
            is_vertical = text.get_rotation() % 180 == 90
            if (
                (bottom < _LABEL_MARGIN and not is_vertical)
                if name == "x"
                else (left < _LABEL_MARGIN and is_vertical)
            ):
                return _read_text(text)
    return ""


def _read_named_ticks(axis: Any) -> tuple[tuple[float, str], ...]:
    """Return the position and text of each tick of `axis`, if they are fixed or categorical."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    if not (isinstance(locator, FixedLocator) or isinstance(formatter, StrCategoryFormatter)):
        return ()
    positions = locator()
    return tuple(
        zip(map(float, positions), map(str, formatter.format_ticks(positions)), strict=True)
    )


def _read_lines(axes: Any) -> Iterator[DrawnMark | None]:
    rule_transforms = (axes.get_xaxis_transform(), axes.get_yaxis_transform())
    for line in filter(_is_visible, axes.lines):
        transform, colour = line.get_transform(), line.get_color()
        xy = _transform_to_data(axes, transform, line.get_xydata())
        marked = str(line.get_marker()) not in _NO_STYLE
        is_joined = (
            line.get_linestyle() not in _NO_STYLE and line.get_linewidth() > 0 and len(xy) > 1
        )
        is_infinite = isinstance(line, AxLine) or any(transform is t for t in rule_transforms)
        if not is_joined:
            yield _create_mark("points", xy, colour) if marked else None
        elif is_infinite and len(xy) == 2:
            yield _create_mark("rule", xy, colour)
        else:
            yield _create_mark("line", xy, colour, marked=marked)
            if line.get_drawstyle() != "default":
                yield _create_mark(
                    "area", _transform_to_data(axes, transform, line.get_path().vertices), colour
                )


def _read_collections(axes: Any) -> Iterator[DrawnMark | None]:
    for collection in filter(_is_visible, axes.collections):
        colours = [*collection.get_facecolor()[:1], *collection.get_edgecolor()[:1], "black"]
        if isinstance(collection, PathCollection):
            offsets: Any = np.ma.asarray(collection.get_offsets(), dtype=float).filled(np.nan)
            xy = _transform_to_data(axes, collection.get_offset_transform(), offsets)
            yield _create_mark("points", xy, colours[0])
        elif isinstance(collection, LineCollection | PolyCollection):
            kind: MarkKind = "line" if isinstance(collection, LineCollection) else "area"
            for path in collection.get_paths():
                xy = _transform_to_data(axes, collection.get_transform(), _read_path_vertices(path))
                yield _create_mark(kind, xy, colours[0])
        elif isinstance(collection, PatchCollection):  # the bars of seaborn.objects
            boxes = [_read_path_vertices(path) for path in collection.get_paths() if len(path) == 5]
            corners = np.reshape([(box.min(axis=0), box.max(axis=0)) for box in boxes], (-1, 2))
            yield _create_mark(
                "bars", _transform_to_data(axes, collection.get_transform(), corners), colours[0]
            )


def _read_patches(axes: Any) -> Iterator[DrawnMark | None]:
    """Yield an area for each patch of `axes`, and one mark for each series of rectangles."""
    container_indices = {
        id(bar): index for index, container in enumerate(axes.containers) for bar in container
    }
    bars: dict[int | None, list[Any]] = {}
    for patch in filter(_is_visible, axes.patches):
        if patch.get_data_transform() != axes.transData:
            continue  # a shaded span or a frame
        if isinstance(patch, Rectangle):
            if patch.get_width() or patch.get_height():  # seaborn adds empty ones for its legend
                bars.setdefault(container_indices.get(id(patch)), []).append(patch)
        else:
            xy = patch.get_patch_transform().transform(_read_path_vertices(patch.get_path()))
            yield _create_mark("area", xy, patch.get_facecolor())
    for group in bars.values():
        corners = [bar.get_bbox().get_points() for bar in group]
        yield _create_mark("bars", np.concatenate(corners), group[0].get_facecolor())


def _read_path_vertices(path: Any) -> Any:
    vertices = np.array(path.vertices, dtype=float)
    if path.codes is not None and len(vertices):
        vertices[path.codes == Path.CLOSEPOLY] = vertices[0]  # CLOSEPOLY coordinates are arbitrary
    return vertices


def _is_visible(artist: Any) -> bool:
    return bool(artist.get_visible() and (artist.get_alpha() is None or np.any(artist.get_alpha())))


def _transform_to_data(axes: Any, transform: Any, xy: Any) -> Any:
    """Convert `xy` from the coordinates of `transform` to the data coordinates of `axes`."""
    if transform is axes.transData or not len(xy):
        return xy
    return axes.transData.inverted().transform(transform.transform(xy))


def _create_mark(kind: MarkKind, xy: Any, colour: Any, *, marked: bool = False) -> DrawnMark | None:
    """Create a mark of `kind` with the vertices `xy`, or return None if there are none."""
    if not len(xy):
        return None
    red, green, blue, _ = map(float, to_rgba(colour))
    return DrawnMark(kind, np.asarray(xy, dtype="<f8").tobytes(), (red, green, blue), marked)
