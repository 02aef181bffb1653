"""Compression for a save's rows. Each is too short to compress well without a shared dictionary."""

import zlib

from agent.campaign.log_entry_types import Entry

_WINDOW = 32_768  # all that zlib can refer back to


def dictionary_from(opening: Entry) -> bytes:
    """The opening creates every kind of entity, so it holds the words that later rows repeat."""
    return opening.model_dump_json(include={"events"}, exclude_defaults=True).encode()[-_WINDOW:]


class Packer:
    def __init__(self, dictionary: bytes) -> None:
        self._dictionary = dictionary
        self._primed = zlib.compressobj(zdict=dictionary)

    def pack(self, text: str) -> bytes:
        packer = self._primed.copy()
        return packer.compress(text.encode()) + packer.flush()

    def unpack(self, packed: bytes) -> bytes:
        return zlib.decompressobj(zdict=self._dictionary).decompress(packed)
