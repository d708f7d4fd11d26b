"""Plain records: assignments, submissions, results and grades."""
