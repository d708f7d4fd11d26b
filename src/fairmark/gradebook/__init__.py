"""The stored class: students, submissions, results and marks, and the grades they give."""
