"""fairmark's own format: a course of assignments, or a released directory."""
