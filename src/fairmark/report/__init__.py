"""Renders results as terminal text, HTML pages and Gradescope JSON."""
