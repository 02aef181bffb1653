"""The sentence encoder, which says how near two texts are in meaning.

Only `download` uses the network. The libraries are imported when first needed, because they
take longer to import than the game takes to start.
"""

import hashlib
import io
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from agent.model.settings import home, saved_settings

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
SIZE = 23_684_031  # bytes to download
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
# The readers' thresholds were chosen for these very files.
_SHA256 = {
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
REMEDY = "`overseer setup --reader` fetches it (24 MB)"
_CACHED = 1_024  # texts, at 1.5 kB a word
_MOST_WORDS = 60
_LOADING = threading.Lock()


class Vectors(NamedTuple):
    """Of length one: a text's, and a row for each of its words as it is used there."""

    whole: "NDArray[float32]"
    words: "NDArray[float32]"


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            str(folder / _WEIGHTS), options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER)).compile()
        self.read = lru_cache(_CACHED)(self._read)
        self._pieces = lru_cache(_CACHED)(self._split)

    def _read(self, text: str) -> Vectors:
        """One text at a time: in a quantised batch, each result depends on its neighbours."""
        import numpy as np

        ids = np.array([self._tokenizer.encode(text, padding=None).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        pieces = self._session.run(None, given)[0][0]
        starts = np.cumsum([1, *map(self._pieces, text.split()[:_MOST_WORDS])])
        words = np.add.reduceat(pieces, starts.clip(max=len(pieces) - 1))[:-1]
        whole = pieces.mean(axis=0)
        return Vectors(
            whole / np.linalg.norm(whole), words / np.linalg.norm(words, axis=1)[:, None]
        )

    def _split(self, word: str) -> int:
        """How many pieces a word is read in. Two more mark the ends of a text."""
        return len(self._tokenizer.encode(word, padding=None).ids) - 2

    def knows(self, word: str) -> bool:
        """Whether it is among the 20,000 or so commonest words, and so no slip of the fingers."""
        return self._pieces(word) == 1

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """For each of `others`: 1 for the same meaning, about 0 for unrelated.

        Only the first 128 word pieces of a text count.
        """
        vector = self.read(text).whole
        return [float(vector @ self.read(other).whole) for other in others]


def folder() -> Path:
    chosen = os.environ.get("OVERSEER_READER", "").strip()
    with suppress(ValueError):  # whoever loads the settings reports what is wrong with them
        chosen = chosen or saved_settings().reader or ""
    return Path(chosen).expanduser() if chosen else home() / "reader"


def load() -> Encoder | None:
    """The encoder, or None when it is absent or damaged. `problem` says which."""
    with _LOADING:
        return _loaded(os.environ.get("OVERSEER_READER"), os.environ.get("OVERSEER_HOME"))


def problem(remedy: str = REMEDY) -> str:
    """Why there is no encoder, in words for the user. Empty when there is one."""
    if load():
        return ""
    state = f"in {folder()} is damaged" if (folder() / _WEIGHTS).exists() else "is not installed"
    return f"The sentence reader {state}, so your words are matched more literally. {remedy}."


def download(progress: Callable[[int, int], None] = lambda done, total: None) -> Path:
    """Fetch what is missing or damaged, reporting bytes done and in all. May raise OSError."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    target, done = folder(), 0

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(total=kwargs.get("total"), file=io.StringIO())

        def update(self, n: float = 1) -> None:
            nonlocal done
            done += int(n)
            progress(min(done, SIZE), SIZE)

    for name in _faulty(target):
        try:
            (target / name).unlink(missing_ok=True)
            hf_hub_download(
                REPOSITORY, name, revision=_REVISION, local_dir=target, tqdm_class=Progress
            )
        except Exception as error:  # the hub's client raises its HTTP library's errors too
            raise OSError(f"Cannot fetch {REPOSITORY} into {target}: {error}") from error
    if _faulty(target):
        raise OSError(f"The download into {target} arrived damaged. Try again.")
    _loaded.cache_clear()
    _read.cache_clear()
    progress(SIZE, SIZE)
    return target


def _faulty(where: Path) -> list[str]:
    def digest(name: str) -> str:
        try:
            with (where / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return ""

    return [name for name, wanted in _SHA256.items() if digest(name) != wanted]


@cache
def _loaded(*variables: str | None) -> Encoder | None:
    """Keyed by what chooses the folder, as it is asked for many times a line."""
    return _read(folder())


@cache
def _read(where: Path) -> Encoder | None:
    return None if _faulty(where) else Encoder(where)
