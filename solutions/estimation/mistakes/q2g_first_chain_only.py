"""Every chain holds draws from the posterior. Does your summary use them all?"""


def summarize(draws):
    rows = {name: (chains[0].mean(), *hdi(chains[0])) for name, chains in draws.items()}
    return pd.DataFrame.from_dict(rows, orient="index", columns=["mean", "hdi_low", "hdi_high"])
