"""Which five columns does the question ask for?"""


def prepare_pima(raw):
    return raw.drop(columns="type"), raw["type"]
