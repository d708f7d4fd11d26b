"""The Gradescope autograder: `build` writes its zip, and `__main__` runs in its container."""
