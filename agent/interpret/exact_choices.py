"""Lines that need no interpreting: an option's number, label or command, or an exact command."""

import re
from collections.abc import Sequence

from agent.campaign.log_entry_types import Offer, Step
from rules.actions import read_command
from rules.base_types import Refusal
from rules.engine import PLANNERS
from rules.view import Option, words

_SYNONYMS = {
    "yes": r"y|yes|yeah|yep|yup|aye|ok|okay|sure|fine|al+ ?right|very well|why not|confirm|i do"
    r"|(let\W?s |i\W?ll |i )?(do (it|that)|try( it)?|risk it|go (on|ahead|for it)|roll( it)?)",
    "no": r"n|no|nope|nah|cancel|wait|never ?mind|forget it",
}
_ORDINALS = {"first": 1, "former": 1, "second": 2, "latter": 2, "third": 3}
_LONGEST_YES = 5  # words
_GOING_ON = r"(?:[,.!]* (?:and then|and|then)|[,.!]+) "
_ONE_WORD = r"(?:yes,? |do )?(?:the )?(\w+)(?: one| option| of them)?(?:,? please)?"
_YES_THEN = r"y\w*\W+(and|then)\b"
_HEDGES = r"\b(but|first|instead|if|unless|wait|actually|no|not)\b"
_DOUBTS = re.compile(rf"(?i){_HEDGES}|n't|\?")


def offer_of(option: Option) -> Offer:
    return Offer(steps=(Step.of(option.action),), **option.model_dump())


def seeks_consent(offers: Sequence[Offer]) -> bool:
    return any(offer.command in _SYNONYMS for offer in offers)


def _are_ranked(offers: Sequence[Offer]) -> bool:
    """Whether the game has just asked which of a few actions was meant."""
    return bool(offers) and offers[0].group == "answer" and not seeks_consent(offers)


def consent(line: str, offers: Sequence[Offer]) -> tuple[Offer | None, str]:
    """A yes or a no to the question just asked, and whatever the line goes on to say."""
    answers = {each.command: each for each in offers if each.command in _SYNONYMS}
    # After ranked choices the player may well go on to something else: "n", "Fine, I leave."
    ranked = _are_ranked(offers)
    if ranked and line.lower() not in ("n", "wait"):
        answers = {"yes": offers[0], "no": Offer(command="no", label="")}
    for name, offer in answers.items():
        if synonyms := _SYNONYMS.get(name):
            word = rf"(?:{synonyms})(?:[,.! ]+(?:and )?(?:please|{synonyms}))*"
            found = re.fullmatch(rf"{word}(?:[.!]*|{_GOING_ON}(?P<rest>.*))", line, re.I)
            rest = (found and found["rest"]) or ""
            hedged = re.search(_HEDGES, rest, re.I)
            moves_on = ranked and not re.match(_YES_THEN, line, re.I)
            if found and not (rest and (hedged or moves_on or not offer.steps)):
                return offer, rest
    return None, ""


def affirms(line: str, offers: Sequence[Offer]) -> bool:
    """Whether a line that does nothing else opens with a plain yes: "sure, worth a shot"."""
    is_yes = re.match(r"(?i)(?:ye[spah]+|aye|sure)[,.!] ", line)
    return _are_ranked(offers) and bool(is_yes) and not _DOUBTS.search(line)


def repeats(line: str, steps: Sequence[Step], offers: Sequence[Offer]) -> bool:
    """Whether a model took a few words ("Geronimo!") for a yes, and made the same call again."""
    awaited = [offer.steps[:1] for offer in offers if offer.command == "yes"]
    plain = len(line.split()) <= _LONGEST_YES and not _DOUBTS.search(line)
    return plain and tuple(steps[:1]) in awaited


def chosen(line: str, offers: Sequence[Offer]) -> Offer | Refusal | None:
    """What a line names exactly, if it does."""
    said = line.casefold().rstrip(".!")
    answers = [each for each in offers if each.group == "answer"]
    nth = re.fullmatch(
        _ONE_WORD, re.sub(r"(?<= one)(?:[,.:]| -+) (?!and|then|but|not).*", "", said)
    )
    ordinals = _ORDINALS | {"last": len(answers)}
    if nth and nth[1] in ordinals and answers:
        said = str(ordinals[nth[1]])
    if nth and nth[1] == "both" and _are_ranked(offers) and answers[1:]:
        return Offer(command=line, label="", steps=(*answers[0].steps, *answers[1].steps))
    if number := re.fullmatch(r"(?:option |#|\(|\[)?(\d{1,9})[)\]]?", said):
        if seeks_consent(offers) and int(number[1]) not in (1, 2):  # no other option is shown
            return Refusal(code="no-option", message="Choose 1 or 2, or say what you do instead.")
        if 1 <= int(number[1]) <= len(offers):
            return offers[int(number[1]) - 1]
        return Refusal(code="no-option", message=f"There is no option {number[1]} here.")
    for offer in offers:
        if said in (offer.command.casefold(), offer.label.casefold()):
            return offer
    # "The wounded one" answers "Which do you mean?"
    hint = words(said) - {"one", "look", "caps"}  # the last two are questions
    hinted = [each for each in answers if hint <= words(each.label)]
    if hint and len(hinted) == 1 and hinted[0].command not in _SYNONYMS:
        return hinted[0]
    action = read_command(line, [kind for kind in PLANNERS if "player" in kind.callers])
    if action is None or isinstance(action, Refusal):
        return action
    return Offer(command=line, label="", steps=(Step.of(action),))
