"""A post without its markup and thoughts: its passages, each with any condition."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from agent.language.markup import unquoted, untagged

MAX_SENTENCES = 150
_SPEECH = re.compile(
    r"""(["“„«][^"“”»\n]*["”“»]|(?<![\w.])['\u2018](?=[A-Z])[^\n]{1,300}?[.,!?]['\u2019](?!\w))"""
)
_ITALIC = re.compile(r"(?is)\[i\](.{1,600}?)\[/i\]|(?<![*\w])[*_]([^*_\n]{1,600})[*_](?![*\w])")
_ASIDE = re.compile(
    r"(?im)(?:^|[(\[]|\b(?=ooc))\W{0,4}(?:ooc|actions?(?: ?\d)?|tl;?dr|edit)\W{0,3}[:\]-]"
    r"((?:\([^\n)]*\)|[^\n\[\]()]){1,400})|\(\(?([^\n()]{1,400})\)|^//(.*)"
)
_SENTENCE = re.compile(r"(?<!\bMr\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.!?\u2026])\s+|\n+")
_CONDITIONED = re.compile(
    r"(?i)(?P<before>.*?)(?<!\bas )(?<!see )(?<!even )(?<!sure )(?<!what )(?<!out )"
    r"\b(?:if(?! (?:possible|need|necessary|that,|(?:s?he|I) (?:can|could)\b))\b|in case|^should"
    r"|the (?:moment|instant|second(?= (?:s?he|it|they|that|any\w*)\b))|as soon as(?! I )"
    r"|should(?= any)|(?=(?:the first \w+|whoever|anyone) (?:that|who|to|comes|steps)\b)) ?"
    r"(?P<condition>.+?)(?:(?:,(?: then)?| then| (?=(?:s?he|I|gets|will)\b))(?P<deed>.+))?[.!]*"
)
_HOLDING = r"(?i)\b(?:hold\w*(?: \w+){0,2}|(?:\w+ not|\w+n't) (?:fire|shoot)) (?:until|unless)\b"
_OTHERWISE = re.compile(r"(?i)\b(?:otherwise|if not|or else|failing that)\b")


class Passage(NamedTuple):
    voice: str  # story, speech, aside or condition
    sentence: str
    text: str
    condition: str = ""
    otherwise: bool = False


def passages(post: str) -> Iterator[Passage]:
    """'She ducks, and if he draws, she fires' has a deed, a condition and a held deed."""
    for voice, sentence in [*_sentences(post)][:MAX_SENTENCES]:
        for n, part in enumerate(_OTHERWISE.split(re.sub(_HOLDING, "attacks if", sentence))):
            if voice == "speech" or not (found := _CONDITIONED.fullmatch(part)):
                yield Passage(voice, sentence, part, otherwise=bool(n))
                continue
            before, condition, deed = found.group("before", "condition", "deed")
            if not (deed and re.search(r"(?i)(?:^|[,;:]|\b(?:and|but|then))\W{0,9}$", before)):
                *earlier, deed = re.split(r"(?i),? (?:and|but|then) |[,;] (?=\w)", before)
                before, condition = ", ".join(earlier), part[found.start("condition") :].strip(".!")
            yield Passage(voice, sentence, before, otherwise=bool(n))
            yield Passage("condition", sentence, condition)
            yield Passage(voice, sentence, re.sub(r"(?:['\u2019]d| would)\b", "", deed), condition)


def pronoun_in(post: str) -> str | None:
    """Which of he and she the character is, if the post clearly leans on one."""
    story = " ".join(each.text for each in passages(post) if each.voice == "story")
    he, she = (len(re.findall(rf"(?i)\b(?:{each})\b", story)) for each in ("he|his", "she|her"))
    return "he" if he > 2 * she + 1 else "she" if she > 2 * he + 1 else None


def _sentences(post: str) -> Iterator[tuple[str, str]]:
    def unless_thought(italic: re.Match[str]) -> str:
        words = italic[1] or italic[2]
        is_emphasis = len(words.split()) < 3 or len(words) > len(_SPEECH.sub("", text)) / 2
        return words if is_emphasis else "\n"

    text = re.sub(r"(?m)^[ \t]*>.*$", "", unquoted(post))
    story = _SPEECH.split(_ASIDE.sub("\n", untagged(_ITALIC.sub(unless_thought, text))))
    parts = [("speech", e[1:-1]) if n % 2 else ("story", e) for n, e in enumerate(story)]
    for voice, part in (*parts, *(("aside", "".join(e)) for e in _ASIDE.findall(untagged(text)))):
        for sentence in _SENTENCE.split(part):
            yield from ((voice, each) for each in textwrap.wrap(" ".join(sentence.split()), 600))
