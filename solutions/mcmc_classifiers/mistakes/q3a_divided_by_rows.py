"""A likelihood ratio conditions on the truth. Do you divide by row totals or by column totals?"""

_right = classifier_metrics


def classifier_metrics(table):
    return _right(np.transpose(table))
