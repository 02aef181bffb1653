"""Nearness in meaning: by the sentence encoder, or without it by the words that texts share."""

from collections.abc import Sequence

from agent.language import encoder
from agent.language.stems import stem
from agent.language.tokens import keywords


def similarities(text: str, others: Sequence[str]) -> list[float]:
    """For each of `others`: 1 for the same meaning, about 0 for unrelated."""
    if others and (reader := encoder.load()):
        return reader.similarities(text, others)
    said = set(keywords(text))
    shared = ((len(said.intersection(each)), len(each)) for each in map(keywords, others))
    return [n and n / (len(said) * size) ** 0.5 for n, size in shared]


def echoes(text: str, other: str) -> list[float]:
    """For each word of `text`, how near the nearest word of `other` is."""
    if other and (reader := encoder.load()):
        near: list[float] = (reader.read(text).words @ reader.read(other).words.T).max(1).tolist()
        return near
    return [float(stem(word) in keywords(other)) for word in text.split()]
