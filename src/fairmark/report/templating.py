"""The Jinja environment. Every value is escaped, so text from users is never parsed as HTML."""

import base64
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from fairmark.report.draws_chart import compute_draws_chart
from fairmark.report.formatting import format_count, format_number, format_percent
from fairmark.report.links import get_feedback_url, get_marking_url

_INLINE_CODE = re.compile(r"`([^`\n]+)`")
_WRAPPED_LINE = re.compile(r"(?m)^([^\s|].{64,}\S)\n(?=[^\W\d]|[(\[]|\d(?!\d*[.)] ))")


def render_template(name: str, /, **context: object) -> str:
    """Render the template `name` with the variables in `context`."""
    return _get_environment().get_template(name).render(context)


def _format_inline_code(text: str) -> Markup:
    """Escape `text`, and convert its backtick spans to `<code>` elements."""
    return Markup(_INLINE_CODE.sub(r"<code>\1</code>", str(escape(text))))


def _unwrap_lines(text: str) -> str:
    """Join the hard-wrapped lines of `text`, except in lists, tables and code."""
    return _WRAPPED_LINE.sub(r"\1 ", text)


def _encode_png_url(png: bytes) -> Markup:
    return Markup("data:image/png;base64," + base64.b64encode(png).decode("ascii"))


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates"), encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(
        format_number=format_number,
        format_percent=format_percent,
        format_count=format_count,
        format_inline_code=_format_inline_code,
        unwrap_lines=_unwrap_lines,
        encode_png_url=_encode_png_url,
        compute_draws_chart=compute_draws_chart,
        get_feedback_url=get_feedback_url,
        get_marking_url=get_marking_url,
    )
    return environment
