"""Does `positive` come first in your table, wherever it is in the alphabet?"""

_right = confusion_table


def confusion_table(truth, predicted, positive):
    return _right(truth, predicted, min(truth))
