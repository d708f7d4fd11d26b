"""By default np.std divides by n. What does the handout divide by?"""


def describe_heights(heights):
    return np.mean(heights), np.std(heights)
