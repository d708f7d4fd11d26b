"""n is the number of all answers in a condition. Have you counted only the false ones?"""


def kof_counts(kof):
    zero, one = (kof["response"][kof["condition"] == f"Condition {c}"] for c in "01")
    return zero.sum(), (~zero).sum(), one.sum(), (~one).sum()
