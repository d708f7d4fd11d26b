# The released student directory holds grader files named test_*.py.
collect_ignore = ["format_1"]
