"""Small files for the lab's tests."""

import numpy as np

from prunecv.lab import read_data


def data_of(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return read_data("\n".join(",".join(map(str, row)) for row in rows).encode())


def noise(seed, records=60):
    return np.random.RandomState(seed).rand(records).round(6)


def cycle(values, records=60):
    return [values[row % len(values)] for row in range(records)]
