"""Are the rows of your table the predictions, or the truth?"""

_right = confusion_table


def confusion_table(truth, predicted, positive):
    return _right(predicted, truth, positive)
