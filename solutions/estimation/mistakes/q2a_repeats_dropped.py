"""Two weeks may have the same sales. Does the question ask you to drop any rows?"""


def prepare_avocado(raw):
    names = {"AveragePrice": "average_price", "Total Volume": "total_volume_sold"}
    return raw.rename(columns=names)[list(names.values())].drop_duplicates()
