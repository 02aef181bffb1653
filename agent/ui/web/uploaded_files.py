"""Files sent by a page. Each is put on disk, so that the command line's own readers judge it."""

import re
import secrets
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_MOST_KEPT = 40


class Uploads:
    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._files: dict[str, Path] = {}

    async def receive(self, name: str, chunks: AsyncIterator[bytes]) -> str:
        """Store a file until the server stops, and return the id that stands for it."""
        self._folder = self._folder or TemporaryDirectory(prefix="overseer-")
        if len(self._files) >= _MOST_KEPT:
            self.discard(next(iter(self._files)))
        upload = secrets.token_hex(16)
        plain_name = re.sub(r"[^\w. ()-]", "_", name[-60:]).strip(". ") or "file"
        path = self._files[upload] = Path(self._folder.name, upload, plain_name)
        path.parent.mkdir()
        with path.open("wb") as file:
            async for chunk in chunks:
                file.write(chunk)
        return upload

    def path(self, upload: str) -> Path:
        if upload not in self._files:
            raise ValueError("Overseer no longer has a file that you chose. Choose it again.")
        return self._files[upload]

    def discard(self, upload: str) -> None:
        shutil.rmtree(self._files.pop(upload).parent)

    @contextmanager
    def named_as_sent(self) -> Iterator[None]:
        """In a message about a file, leave out the folder that it was put in."""
        try:
            yield
        except ValueError as error:
            if not self._folder or self._folder.name not in str(error):
                raise
            folder = rf"{re.escape(self._folder.name)}[/\\]\w+[/\\]"
            raise ValueError(re.sub(folder, "", str(error))) from None

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
        self._folder, self._files = None, {}
