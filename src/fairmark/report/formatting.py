"""Formats numbers as text."""


def format_number(value: float) -> str:
    """Format `value` with at most three decimals and a Unicode minus sign."""
    return f"{round(value, 3) + 0:.10g}".replace("-", "−")  # adding 0 converts -0.0 to 0.0


def format_percent(fraction: float) -> str:
    """Format `fraction` as a whole percentage. Only exactly 0 and 1 give 0% and 100%."""
    if 0 < fraction < 0.01:
        return "<1%"
    return ">99%" if 0.99 < fraction < 1 else f"{fraction:.0%}"


def format_count(count: float, noun: str) -> str:
    """Format `count` followed by `noun`, in the plural unless `count` is 1."""
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"
