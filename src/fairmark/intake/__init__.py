"""Converts a download into one submission for each student, and a disposition for each file."""
