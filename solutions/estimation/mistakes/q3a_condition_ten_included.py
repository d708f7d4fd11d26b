"""Which other condition's name begins with "Condition 1"?"""


def kof_counts(kof):
    zero, one = (kof["response"][kof["condition"].str.contains(f"Condition {c}")] for c in "01")
    return zero.sum(), len(zero), one.sum(), len(one)
