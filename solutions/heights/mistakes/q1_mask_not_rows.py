"""Do you return the adults' rows, or only which rows they are?"""


def adults(howell):
    return howell["age"] >= 18
