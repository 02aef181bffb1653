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

        names = sorted(self.inputs.keys() & set().union(*cases))
        given = np.array([[case.get(name, 0) for name in names] for case in cases], np.float32)
        hidden = given @ self.inner[[self.inputs[name] for name in names]]
        if vector is not None:
            hidden += vector @ self.inner[len(self.inputs) :]
        return np.maximum(hidden, 0) @ self.outer
