"""R counts from 1. From where does the handout count chains and draws?"""


def tidy_draws(draws):
    rows = [
        (chain + 1, draw + 1, name, value)
        for name, chains in draws.items()
        for (chain, draw), value in np.ndenumerate(chains)
    ]
    return pd.DataFrame(rows, columns=["chain", "draw", "parameter", "value"])
