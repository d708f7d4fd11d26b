"""The later questions take the log themselves. Does total_volume_sold still hold the volume?"""


def prepare_avocado(raw):
    names = {"AveragePrice": "average_price", "Total Volume": "total_volume_sold"}
    avocado = raw.rename(columns=names)
    avocado["total_volume_sold"] = np.log(avocado["total_volume_sold"])
    return avocado
