"""Grades one submission: function checks, inline checks, follow-through and diagnosis."""
