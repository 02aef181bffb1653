"""A small learnt function from named numbers to scores: a network with one hidden layer."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Network(NamedTuple):
    inputs: dict[str, int]  # each name's row in `inner`. Any rows after them take a vector
    outputs: list[str]
    inner: Any
    outer: Any

    @classmethod
    def read(cls, path: Path) -> "Network":
        import numpy as np

        with np.load(path) as file:
            inputs = {name: row for row, name in enumerate(file["inputs"].tolist())}
            layers = (file[name].astype(np.float32) for name in ("inner", "outer"))
            return cls(inputs, file["outputs"].tolist(), *layers)

    def scores(self, cases: Sequence[Mapping[str, float]], vector: Any = None) -> Any:
        """A row for each case and a column for each output. Unknown names count for nothing."""
        import numpy as np

        hidden = np.zeros((len(cases), self.inner.shape[1]), np.float32)
        for row, case in zip(hidden, cases, strict=True):
            given = {
                self.inputs[n]: value for n, value in case.items() if value and n in self.inputs
            }
            row += np.array([*given.values()], np.float32) @ self.inner[[*given]]
        if vector is not None:
            hidden += vector @ self.inner[len(self.inputs) :]
        return np.maximum(hidden, 0) @ self.outer
