"""Arrays and sparse matrices in one safetensors file."""

from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy import sparse

_PARTS = ("data", "indices", "indptr", "shape")


def save_arrays(path: Path, arrays: dict[str, Any]) -> None:
    flat: dict[str, np.ndarray] = {}
    for name, array in arrays.items():
        if sparse.issparse(array):
            flat |= {f"{name}.{part}": np.asarray(getattr(array.tocsr(), part)) for part in _PARTS}
        else:
            flat[name] = np.ascontiguousarray(array)
    save_file(flat, path)


def load_arrays(path: Path) -> dict[str, Any]:
    arrays: dict[str, Any] = load_file(path)
    for name in [name.removesuffix(".indptr") for name in arrays if name.endswith(".indptr")]:
        data, indices, indptr, shape = (arrays.pop(f"{name}.{part}") for part in _PARTS)
        arrays[name] = sparse.csr_array((data, indices, indptr), shape=tuple(shape))
        # Compiled code trusts the indices, and a model can come from anyone.
        arrays[name].check_format()
    return arrays
