"""The words and numbers that went unread, where they could change the answer."""

import re
from collections.abc import Iterator

from agent.desk.calculator_choice import ATTACKS, ROLLS
from agent.desk.question_cleanup import VOCABULARY, Text, pattern
from agent.desk.question_form import QuestionForm
from agent.desk.tools import Desk
from agent.language import encoder

_ALIKE, _EXAMPLES = 0.6, VOCABULARY["alike"]  # a word so near to one of them is a circumstance
_NUMBERED = r"\b(?:day|week|room|floor|vault|session|page|age|turn|round) $"
_STRAY_NOT = r"<not>(?: \w+){0,2} (?:know|idea|good|train\w*|learn\w*|~+)|(?<=~ )<not>"
_COUNTED = r" (?!(?:lock|terminal|check|roll|point|rank|level|tier|step|chance|odd)s)[a-z]{2,}s\b"


def weighty(text: Text, reading: QuestionForm, asks: list[str], desk: Desk) -> Iterator[str]:
    """What is still unread and could change the answer."""
    item = desk.item(reading.item) if reading.item else None
    for found in re.finditer(r"(?<![\w.])\d+(?!\w)", text.left):
        before, after = text.whole[: found.start()], text.whole[found.end() :]
        is_one = found[0] == "1" and not re.match(r" (?:less|more|point|level|tier)", after)
        if not (is_one or re.search(_NUMBERED, before) or re.match(_COUNTED, after)):
            yield found[0][:20]
    if "legal-build" in asks:  # any item of a list may be meant as a skill
        yield from pattern("rifles|pistols|knives").findall(text.whole)
        lists = re.sub(r"(?:name|background|age|origin): ?[^,.;]*", ",", text.left)
        first = re.search("~|skills|perks", lists)
        for part in re.split(r"[,.;:?&+]| and |~+", lists[first.start() :] if first else ""):
            if (words := re.findall(r"[^\W\d]+", part)) and {*words} <= {*text.words_left()}:
                yield " ".join(words)[:40]
    if "damage" in asks and reading.rules == "special" and not reading.table_roll:
        yield from pattern("crit").findall(text.left)
    if not {*ROLLS} & {*asks}:
        return
    is_several = reading.tries > 1 or reading.people or reading.then
    if reading.how_many not in (None, "each") and not is_several:
        yield f"{reading.how_many} {reading.count or ''}".strip()
    if reading.task in ATTACKS and not reading.item and (reading.metres or (reading.tier or 0) > 1):
        yield "which weapon"
    if item and item.kind in ("aid", "chem") and not (item.task or reading.purpose):
        yield item.name  # a chem, say
    unused = {"special": ("metres", "total", "score"), "2d6": ("levels",)}.get(reading.rules, ())
    yield from (f"{name} {value}" for name, value in reading.given().items() if name in unused)
    for found in pattern(_STRAY_NOT).finditer(text.left):
        yield text.whole[found.start() : found.end()][:60]
    if reading.modifier is None and reading.target is None:
        in_a_fight = "|<in-a-fight>" * (reading.task in ATTACKS)
        yield from pattern(f"<circumstance>{in_a_fight}").findall(text.left)
        if (words := text.words_left()) and (model := encoder.load()):
            yield from (w for w in words if max(model.similarities(w, _EXAMPLES)) >= _ALIKE)
    for clause in pattern("<odds>[^,.;?]*").finditer(text.whole):
        left = text.left[clause.start() : clause.end()]
        yield from pattern("<aftermath>").findall(left)
        is_read = "~" in left.partition(" ")[2] or pattern("<success>|both").search(clause[0])
        if not is_read and re.match(r"\S+ (?:of |(?:that )?(?:he|she|it|they) )", clause[0]):
            yield from (word for word in text.words_left() if word in left)
