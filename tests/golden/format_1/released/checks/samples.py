# Public checks. Grading uses the course's own copy, so editing this changes no mark.
import numpy as np

EXAMPLE = np.array([1.0, 2.0, 6.0])
