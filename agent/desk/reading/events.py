"""Which chance is wanted: of success or of failure, and on how many of the tries."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from agent.desk.reading.lexicon import phrase

_ASKED = r"(?:<failure>\w* )?(?:\b<odds>\b|%)(.*?)(?=[,.;?!(]| <subordinate>\b|$)"
_COUNTS: dict[Literal["exactly", "at least", "at most"], str] = {
    "exactly": r"\b(?:exactly|(?:only|just)(?= \w+ (?:of|<success>|<failure>))) (one|\d)\b",
    "at least": r"\bat ?least (one|\d)\b|\b(one|\d) or more\b|\b(\d) (?:out )?of(?= (?:the )?\d)",
    "at most": r"\b(?:at most|no more than) (one|\d)\b",
}


class Event(NamedTuple):
    failing: bool = False
    bound: Literal["", "all", "exactly", "at least", "at most"] = ""
    times: int = 0

    def chance(self, success: Fraction, tries: int) -> Fraction:
        return self.among([1 - success if self.failing else success] * tries)

    def among(self, chances: Sequence[Fraction]) -> Fraction:
        """With no count, one success is enough, and so failure means that every try fails."""
        ways, tries = [Fraction(1)], len(chances)  # the chance of 0, 1, 2... of them
        for p in chances:
            pairs = zip([*ways, Fraction()], [Fraction(), *ways], strict=True)
            ways = [same * (1 - p) + one_fewer * p for same, one_fewer in pairs]
        low, high = {
            "": (tries if self.failing else 1, tries),
            "all": (tries, tries),
            "exactly": (self.times, self.times),
            "at least": (self.times, tries),
            "at most": (0, self.times),
        }[self.bound]
        return sum(ways[low : high + 1], Fraction())


def asking(text: str) -> list[re.Match[str]]:
    """Each stretch that asks for a chance, from a word such as 'odds' to the end of its clause."""
    return list(phrase(_ASKED).finditer(text))


def event(text: str, *, is_stealthy: bool) -> tuple[Event, list[tuple[int, int]]]:
    """The event, and the stretches of text that tell it."""
    asked = next((each for each in asking(text) if each[1].strip() or " " in each[0]), None)
    if not asked:
        return Event(), []
    failure = "<failure>|<caught>" if is_stealthy else "<failure>"
    outcome = rf"(?:\b(<not>) (?:<before-outcome> )*)?\b(?:({failure})|<success>)\b"
    outcomes = list(phrase(outcome).finditer(text, *asked.span()))
    spans = [each.span() for each in outcomes]
    # 'hit or miss' asks for both, and so the usual answer serves.
    failing = {bool(each[1]) != bool(each[2]) for each in outcomes} == {True}
    if any(each[1] for each in outcomes[1:]) and "crit" in outcomes[-1][0]:
        failing = True  # in 'a hit is not a crit', the hit is given
    if outcomes and outcomes[0][1] and outcomes[0][2]:  # 'no misses' is every try succeeding
        return Event(False, "all"), spans
    for bound, pattern in _COUNTS.items():
        if found := phrase(pattern).search(asked[0]):
            count = int(next(filter(None, found.groups())).replace("one", "1"))
            span = (asked.start() + found.start(), asked.start() + found.end())
            return Event(failing, bound, count), [*spans, span]
    if re.search(r"\b(?:any|either|ever)\b", asked[0]) and not any(o[1] for o in outcomes):
        return Event(failing, "at least", 1), spans
    is_every = phrase(r"\b(?:<every-try>|neither|none)\b").search(asked[0])
    return Event(failing, "all" if is_every else ""), spans
