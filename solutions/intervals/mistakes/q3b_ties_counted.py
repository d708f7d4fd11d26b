"""Is a value that equals the threshold strictly above it?"""


def prob_greater(values, threshold):
    return np.mean(values >= threshold)
