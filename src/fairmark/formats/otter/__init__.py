"""otter-grader's format: its tests become inline cases."""
