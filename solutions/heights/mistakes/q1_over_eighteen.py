"""Is someone aged exactly 18 an adult?"""


def adults(howell):
    return howell[howell["age"] > 18]
