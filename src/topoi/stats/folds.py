"""Cross-validation folds that keep groups whole."""

import numpy as np
from numpy.typing import NDArray


def assign_folds(
    groups: NDArray[np.intp], apart: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """A fold for each row, with sizes as even as the groups allow. Groups wholly `apart` are spread on their own.

    Labels play no part, so the same folds are valid for every permutation of them.
    """
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    kinds = (np.bincount(group_of_row, apart) == sizes).astype(np.intp)
    shuffled = rng.permutation(len(sizes))
    loads, fold_of_group = [[0] * count, [0] * count], np.empty(len(sizes), dtype=np.intp)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        load = loads[kinds[group]]
        fold_of_group[group] = lightest = load.index(min(load))
        load[lightest] += sizes[group]
    return fold_of_group[group_of_row]
