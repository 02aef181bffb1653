"""A post without its markup, speech and thoughts: its passages, each with any condition."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from agent.language.markup import unquoted, untagged

MAX_SENTENCES = 150
SPEECH = re.compile(
    r"""["“„«][^"“”»\n]*["”“»]|(?<![\w.])['\u2018](?=[A-Z])[^\n]{1,300}?[.,!?]['\u2019](?!\w)"""
)
_ITALIC = re.compile(r"(?is)\[i\](.{1,600}?)\[/i\]|(?<![*\w])[*_]([^*_\n]{1,600})[*_](?![*\w])")
_ASIDE = re.compile(
    r"(?im)(?:^|[(\[]+|\b(?=ooc))\W{0,4}(?:ooc|actions?(?: ?\d)?|tl;?dr|edit)\W{0,3}[:\]-]"
    r"((?:\([^\n)]*\)|[^\n\[\]()]){1,400})|\(\(([^\n()]{1,400})\)\)|^//(.*)"
)
_SENTENCE = re.compile(r"(?<!\bMr\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.!?\u2026])\s+|\n+")
_IF = re.compile(
    r"(?i)(?<!\bas )(?<!see )(?<!even )(?<!sure )(?<!what )(?<!wondered )(?<!wonders )"
    r"\b(?:if(?! (?:possible|need\w*|necessary|that|(?:s?he|I) (?:can|could))\b)|in case|as soon as"
    r"|the (?:moment|instant|second(?= (?:s?he|it|they|that|any\w*)\b))|^\W*should|should(?= any)"
    r"|(?=(?:the first \w+|whoever|anyone|anything) (?:that|who|to|comes|steps)\b))"
)
_HOLDING = re.compile(
    r"(?i)\b(?:hold\w*(?: \w+){0,2}|(?:\w+ not|\w+n't) (?:fire|shoot)) (?:until|unless)\b"
)
_OTHERWISE = re.compile(r"(?i)\b(?:otherwise|if not|or else|failing that)\b")
_PRONOUNS = {"he": ("he", "his"), "she": ("she", "her")}


class Passage(NamedTuple):
    sentence: str
    text: str
    condition: str
    otherwise: bool


def story_and_aside(post: str) -> tuple[str, str]:
    """The story, and what the player added out of character."""

    def unless_thought(italic: re.Match[str]) -> str:
        words = italic[1] or italic[2]
        return words if len(words.split()) < 3 or len(words) > len(post) / 2 else "\n"

    text = re.sub(r"(?m)^[ \t]*>.*$", "", unquoted(post))
    aside = "\n".join("".join(each) for each in _ASIDE.findall(untagged(text)))
    story = _ASIDE.sub("\n", untagged(_ITALIC.sub(unless_thought, text)))
    return SPEECH.sub(lambda said: ". " if said[0][-2] in ".!?" else ", ", story), aside


def pronoun_in(post: str) -> str | None:
    """Which of he and she the character is, if the post clearly leans on one."""
    words = re.findall(r"\w+", re.sub(r"(?i)\bif \w+", "", story_and_aside(post)[0]).lower())
    he, she = (sum(map(words.count, _PRONOUNS[each])) for each in ("he", "she"))
    return "he" if he > 2 * she + 1 else "she" if she > 2 * he + 1 else None


def passages(text: str) -> Iterator[Passage]:
    whole = (" ".join(each.split()).lstrip(",. ") for each in _SENTENCE.split(text))
    for sentence in [part for each in whole for part in textwrap.wrap(each, 600)][:MAX_SENTENCES]:
        for n, part in enumerate(_OTHERWISE.split(sentence) if "?" not in sentence else ()):
            for deed, condition in _conditioned(part):
                yield Passage(sentence, deed, condition, bool(n))


def _conditioned(sentence: str) -> Iterator[tuple[str, str]]:
    """Each deed with its condition: 'she ducks, and if he draws, she fires' has two."""
    sentence = _HOLDING.sub("attacks if", sentence)
    if not (found := _IF.search(sentence)):
        yield sentence, ""
        return
    before, after = sentence[: found.start()], sentence[found.end() :].strip(" .!")
    split = re.search(r"(?i),(?: then)?| then | (?=(?:s?he|I|gets|will|would)\b)", after)
    if split and re.search(r"(?i)(?:^|[,;:]|\b(?:and|but|then))\W{0,9}$", before):
        deed = re.sub(r"(?:['\u2019]d| would)\b", "", after[split.end() :])
        yield from ((before, ""), (deed, after[: split.start()]))
        return
    *earlier, deed = re.split(r"(?i),? (?:and|but|then) |[,;] (?=\w)", before)
    yield ", ".join(earlier), ""
    yield re.sub(r"(?i)\b(?:ready|prepared|waiting|poised) to\b", "", deed), after
