"""A post without its markup, speech and thoughts: its clauses, and whose deed each one is."""

import re
import textwrap
from collections.abc import Iterator
from typing import Literal, NamedTuple

from agent.language.markup import unquoted, untagged
from agent.table.reading.post_word_tagging import Tagger, Token, joined, shows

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
_JOINT = r"and|but|then|so|before|after|as|while|when|because|until|though"
_CLAUSE = re.compile(rf"(?i)[;:,\u2014\u2013(]|\s-+\s|--|\b(?:{_JOINT})\b(?! again| over| a )")
_IF = re.compile(
    r"(?i)(?<!\bas )(?<!see )(?<!even )(?<!sure )(?<!what )(?<!wondered )(?<!wonders )"
    r"\b(?:if(?! (?:possible|need\w*|necessary|that|(?:s?he|I) (?:can|could))\b)|in case|as soon as"
    r"|the (?:moment|instant|second(?= (?:s?he|it|they|any\w*)\b))|^\W*should|should(?= any)"
    r"|(?=(?:the first \w+|whoever|anyone|anything) (?:that|who|to|comes|steps)\b))"
)
_OTHERWISE = re.compile(r"(?i)\b(?:otherwise|if not|or else|failing that)\b")
_PRONOUNS = {"he": ("he", "his"), "she": ("she", "her"), "they": ("they", "their")}
Doer = Literal["mine", "maybe", "theirs"]


class PostClause(NamedTuple):
    sentence: str
    text: str
    tokens: list[Token]
    doer: Doer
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


def clauses(text: str, tagger: Tagger, pronoun: str | None) -> Iterator[PostClause]:
    own, tag = _PRONOUNS.get(pronoun or "", ("he", "his", "she", "her")), tagger.tokens
    last: Doer = "mine"  # who was last named as doing something
    is_story = bool({"ME", "i", *own} & {each.key for each in tag(text)})
    whole = (" ".join(each.split()).lstrip(",. ") for each in _SENTENCE.split(text))
    for sentence in [part for each in whole for part in textwrap.wrap(each, 600)][:MAX_SENTENCES]:
        doer: Doer | None = None
        # In a story, "Fire crackled" is no order.
        is_bare = is_story and sentence[0].isupper() and "FOE" not in joined(tag(sentence))
        for n, part in enumerate(_OTHERWISE.split(sentence) if "?" not in sentence else ()):
            for deed, condition in _conditioned(part):
                pieces = [(p, tokens) for p in _CLAUSE.split(deed) if (tokens := tag(p))]
                subjects = [_subject(tokens, own, last) for _, tokens in pieces]
                # In "ducking low, she fires", the subject comes later.
                usual: Doer = "theirs" if is_bare else "mine"
                doer = doer or next(filter(None, subjects), usual)
                for (piece, tokens), subject in zip(pieces, subjects, strict=True):
                    is_named = bool({"FOE", "PAL", "ME"} & {each.key for each in tokens[:2]})
                    last = subject if subject and is_named else last
                    now = subject or doer
                    # In "she fires, the shot echoing, and ducks", it is still she who ducks.
                    doer = doer if doer == "mine" and not is_named else now
                    yield PostClause(sentence, piece.strip(), tokens, now, condition, bool(n))


def _conditioned(sentence: str) -> Iterator[tuple[str, str]]:
    """Each deed with its condition: 'she ducks, and if he draws, she fires' has two."""
    if not (found := _IF.search(sentence)):
        yield sentence, ""
        return
    before, after = sentence[: found.start()], sentence[found.end() :].strip(" .!")
    split = re.search(r"(?i),(?: then)?| then | (?=(?:s?he|I|gets|will|would)\b)", after)
    if split and re.search(r"(?i)(?:^|[,;:]|\b(?:and|but|then))\W{0,9}$", before):
        deed = re.sub(r"['\u2019]d\b", "", after[split.end() :])
        yield from ((before, ""), (deed, after[: split.start()]))
        return
    *earlier, deed = re.split(r"(?i),? (?:and|but|then) |[,;] (?=\w)", before)
    yield ", ".join(earlier), ""
    yield re.sub(r"(?i)\b(?:ready|prepared|waiting|poised) to\b", "", deed), after


def _subject(tokens: list[Token], own: tuple[str, ...], last: Doer) -> Doer | None:
    """None if the clause has no subject of its own."""
    text, first = joined(tokens), tokens[0].word
    # Going for a foe, or handling gear, is likelier the character's deed than another's.
    is_apt = re.search(r"FOE|(?:his|her) (?:\S+ )?(?:GUN|MELEE|BOMB|AID)", joined(tokens[2:]))
    if re.search(r"\b(?:at|toward|to|on|for) ME(?! s (?:GUN|MELEE))", text):
        return "theirs"
    if found := re.match(r"(?:(?!FOE|PAL)\S+ ){0,7}?(i|he|she|ME)\b", text):
        is_shared = found[1] in own and last == "theirs" and not is_apt
        return "maybe" if is_shared else "mine" if found[1] in ("i", "ME", *own) else "theirs"
    if first in ("my", *own):
        return "mine" if tokens[2:] else None
    if re.fullmatch(r"(?:the )?(?:FOE|PAL)", text):  # the end of "between Eli and the dog"
        return None
    if re.match(r"(?:(?:the|a|that|one) (?:\S+ ){0,2})?(?:FOE|PAL)|(?:they|his|her|their) ", text):
        return "theirs"
    if shows("person", tokens[1:5]) and first == "the":
        return "mine" if is_apt else "maybe"
    if shows("thing", tokens[:1]):
        return "maybe" if is_apt or re.match(r"\S+ (?:GUN|MELEE|BOMB|AID)", text) else "theirs"
    return None
