"""Compression for a save's rows. Each is too short to compress well without a shared dictionary."""

import json
import zlib
from pathlib import Path

from agent.campaign.log_entry_types import Entry
from rules.engine import Content

_WINDOW = 32_768  # all that zlib can refer back to


def dictionary_from(content: Content, opening: Entry) -> bytes:
    """Text that later rows will repeat, the likeliest last. Each save keeps its own copy."""
    parts = (
        content.adventure.wastes.model_dump_json(include={"words", "traits"}),
        opening.model_dump_json(include={"events"}, exclude_defaults=True),
        json.dumps(list(content.catalogue.items), separators=(",", ":")),
        Path(__file__).with_name("compression_sample.txt").read_text("utf-8"),
    )
    return "".join(parts).encode()[-_WINDOW:]


class Packer:
    def __init__(self, dictionary: bytes) -> None:
        self._dictionary = dictionary
        self._primed = zlib.compressobj(zdict=dictionary)

    def pack(self, text: str) -> bytes:
        packer = self._primed.copy()
        return packer.compress(text.encode()) + packer.flush()

    def unpack(self, packed: bytes) -> bytes:
        return zlib.decompressobj(zdict=self._dictionary).decompress(packed)
