"""rename() returns a new table and leaves the old one alone. Which of them do you return?"""


def prepare_avocado(raw):
    raw.rename(columns={"AveragePrice": "average_price", "Total Volume": "total_volume_sold"})
    return raw
