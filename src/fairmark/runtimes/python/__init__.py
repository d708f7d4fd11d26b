"""The Python runtime.

`runtime`, `parser`, `text_answers`, `exceptions` and `extras` run in the grader process. `guest`
and the modules that it imports run in the sandbox, where nothing is relied on for safety.
"""
