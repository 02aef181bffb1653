"""Reading one question, by itself or as a follow-up to the last."""

import re

from agent.desk import rule_search
from agent.desk.calculator_choice import ROLLS, rolled_skill, with_assumptions
from agent.desk.question_cleanup import VOCABULARY, Text, pattern, tidy
from agent.desk.question_form import ANY_SKILL, NOTES, QuestionForm
from agent.desk.reading import intent
from agent.desk.reading.extract_fields import Fields, fields_of
from agent.desk.reading.unread_words import weighty
from agent.desk.run_calculators import findings
from agent.desk.tools import Desk
from agent.desk.yes_no_answers import same_question
from rules.engine import House

_SHEET = ("stats", "skills", "levels", "vault")  # what outlives a change of task


def rules_named(question: str) -> str | None:
    """The rule set that the words point to. Its name outweighs any hint."""
    text = tidy(question)
    votes = {
        name: len(pattern(sign).findall(text)) + 9 * bool(pattern(name).search(text))
        for name, sign in VOCABULARY["signs"].items()
    }
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def read(question: str, desk: Desk, last: QuestionForm | None = None) -> QuestionForm:
    """Raises `ValidationError` for a figure that is out of bounds."""
    text = Text(question, desk.rules.CREATION.stats)
    fields = fields_of(text, desk)
    intent.choose_task(text, desk, fields)
    intent.choose_outcome(text, fields)
    intent.choose_faces(text, fields)
    alone = _finished(text, desk, fields)
    if last and last.rules == alone.rules and _follows(text, alone, fields, last, desk):
        return _finished(text, desk, _laid_over(last, fields, text), last)
    return alone


def _finished(
    text: Text, desk: Desk, fields: Fields, last: QuestionForm | None = None
) -> QuestionForm:
    reading = QuestionForm.model_validate(fields)
    asks: list[str] = [*reading.asks] or intent.choose_asks(text, reading, desk)
    if last and not {*asks} & {*intent.cued(text)}:
        asks = list(last.asks)
    subject = pattern("<rule-set>").sub("", text.whole)
    is_general = not (last or reading.stats or reading.item or reading.armour or reading.damage)
    same = same_question(subject, reading.rules) if is_general or not asks else None
    if same and desk.house == House() and "may-learn" not in asks:
        (question, _, rule), is_exact = same
        quoted = QuestionForm(rules=reading.rules, asks=("rule",), point=question, entries=(rule,))
        return quoted.changed(assumed=["entries"] * (not is_exact))
    if not asks or (text.says("<principle>") and not re.search(r"\d", text.whole)):
        entries, unheard, is_sure = rule_search.answering(subject, reading.rules)
        is_sure &= not text.says("<yes-or-no>")  # a quotation is no yes or no
        found = {"entries": entries, "ignored": unheard, "assumed": ["entries"] * (not is_sure)}
        return QuestionForm(rules=reading.rules, asks=("rule",)).changed(**found)
    task, assumed = reading.task, reading.assumed
    if not task and {"chance", "aim-or-twice"} & {*asks}:
        task = intent.guess_task(text, reading, desk)
        assumed += ("task",) if task else ()
    if asks == ["stat-uses"]:
        task = next(stat for stat in desk.rules.CREATION.stats if text.says(stat))
    skills = dict(reading.skills)
    if ANY_SKILL in skills and (skill := rolled_skill(task, reading.rules)):
        skills[skill] = skills.pop(ANY_SKILL)
    if reading.tries > 1 and not reading.how_many and "chance" in asks and not reading.rolled:
        assumed += ("how_many",)
    if "legal-build" in asks:
        task = ""
    else:
        text.take("|".join(VOCABULARY["tasks"].values()))
    for ask in asks:
        text.take(f"<{ask}>" if ask in VOCABULARY["asks"] else "<odds>|<success>")
    unread = [*dict.fromkeys((*reading.unread, *weighty(text, reading, asks, desk)))][:8]
    ignored = [w for w in (*reading.ignored, *text.words_left()) if w not in " ".join(unread)][:8]
    return reading.changed(
        asks=asks, task=task, skills=skills, assumed=assumed, unread=unread, ignored=ignored
    )


def _follows(
    text: Text, alone: QuestionForm, fields: Fields, last: QuestionForm, desk: Desk
) -> bool:
    """A question that is complete in itself starts afresh."""
    if last.unread and text.take("<dismissal>"):
        return True
    says_something = bool(fields.keys() - NOTES - {"rules"} or intent.cued(text))
    if last.asks == ("rule",) or text.says("<principle>") or not says_something:
        return False
    blank = Desk(desk.rules, desk.house)
    found = findings(with_assumptions(alone.changed(unread=()), blank), blank)
    lacks_a_sheet = {*ROLLS} & {*alone.asks} and not (alone.stats or alone.target or alone.score)
    is_whole = not lacks_a_sheet and all(each.computed for each in found)
    if text.says("<follow-up>"):
        return not (is_whole and alone.stats and alone.task and "task" not in alone.assumed)
    if alone.asks == ("rule",):
        text.take("|".join(VOCABULARY["tasks"].values()))
        text.take("|".join(f"<{ask}>" for ask in intent.cued(text)) or "<odds>")
        return not text.words_left()
    return not is_whole


def _laid_over(last: QuestionForm, fields: Fields, text: Text) -> Fields:
    old = last.model_dump(exclude_defaults=True, exclude={*NOTES, "asks", "rolled", "total"})
    is_another_task = fields.get("task", last.task) != last.task and "item" not in fields
    if is_another_task:
        old = {name: value for name, value in old.items() if name in _SHEET}
    guessed = [name for name in last.assumed if name.startswith("skills.")]  # guess them afresh
    old["skills"] = {k: n for k, n in last.skills.items() if f"skills.{k}" not in guessed}
    merged = old | fields
    for name in ("stats", "skills"):
        merged[name] = old.get(name, {}) | fields.get(name, {})
    if "modifier" not in fields and not is_another_task and not text.says("<dismissal>"):
        merged["unread"] = [*fields["unread"], *last.unread]
    new = {*fields, *QuestionForm.model_validate(fields).given()}
    if ANY_SKILL in fields.get("skills", ()):
        new.add(f"skills.{rolled_skill(merged.get('task', ''), last.rules)}")
    carried = [name for name in QuestionForm.model_validate(old).given() if name not in new]
    return merged | {"carried": carried}
