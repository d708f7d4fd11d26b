"""Does each x get a box of its own?"""

_right = plot_lambda_boxes


def plot_lambda_boxes(samples):
    return _right({0: np.concatenate(list(samples.values()))})
