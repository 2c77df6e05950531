"""Named arrays on disk, so that C++ and Python read the very same input."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

type Array = NDArray[Any]
type Arrays = dict[str, Array]
type Matrix = Any  # Sparse or dense.

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("SPECTRAL_BENCHMARK_DIR", ROOT / "build/benchmarks")).resolve()


def sparse_arrays(matrix: Matrix, truth: Array) -> Arrays:
    """A sparse matrix as compressed rows."""
    matrix.sort_indices()
    return {
        "offsets": matrix.indptr,
        "columns": matrix.indices,
        "weights": matrix.data,
        "shape": np.array(matrix.shape),
        "truth": truth,
    }


def sparse_matrix(arrays: Arrays) -> Matrix:
    rows = arrays["weights"], arrays["columns"], arrays["offsets"]
    return sparse.csr_matrix(rows, tuple(arrays["shape"]))


@dataclass(frozen=True)
class Problem:
    """A folder of raw row-major arrays and their index; problem.hpp reads it too.

    The array "truth" has labels from 1, and 0 for noise, which is clustered but not scored.
    """

    folder: Path

    def write(self, arrays: Mapping[str, Array]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, array in arrays.items():
            array.tofile(self.folder / name)
        index = {name: {"type": a.dtype.name, "shape": a.shape} for name, a in arrays.items()}
        (self.folder / "index.json").write_text(json.dumps(index))

    @property
    def index(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "index.json").read_text()))

    def read(self, name: str) -> Array:
        entry = self.index[name]
        return np.fromfile(self.folder / name, entry["type"]).reshape(entry["shape"])

    def inputs(self) -> Arrays:
        return {name: self.read(name) for name in self.index if name != "truth"}

    @property
    def size(self) -> int:
        return int(self.index["truth"]["shape"][0])

    @property
    def clusters(self) -> int:
        return int(self.read("truth").max())

    @property
    def description(self) -> str:
        """The input's size and its number of clusters."""
        size, index = f"{self.size:,}", self.index
        if "points" in index:
            size += f" \N{MULTIPLICATION SIGN} {index['points']['shape'][1]:,}"
        return f"{size}, k = {self.clusters:,}"

    def csv(self) -> Path:
        """The points as a text file."""
        path = self.folder / "points.csv"
        if not path.exists() or path.stat().st_mtime < (self.folder / "points").stat().st_mtime:
            np.savetxt(path, self.read("points"), fmt="%.7g", delimiter=",")
        return path
