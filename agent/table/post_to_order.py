"""From a post to an order. The Overseer sees how it was read before anything is rolled."""

import re

from agent.interpret.parser import parse
from agent.interpret.parser_types import Situation, situation
from agent.language.markup import untagged
from agent.table import model_post_reading, order_syntax
from agent.table.command_draft import TableDraft
from agent.table.deeds_to_orders import GUESS, Deed, order_of
from agent.table.reading.post_actions import read_deeds
from agent.table.reading.post_clauses import pronoun_in
from agent.table.reading.post_evidence import Told, told
from agent.table.records import RoundOrder
from rules.actions import Attack, Improvise, Move, Talk, Use
from rules.engine import Character, State
from rules.overseer import BLANK, lurkers, on_stage

TERSE = 8  # words: an order typed by the Overseer, and not a story
_MOST_PARSED = 12  # clauses
_NEAREST = "This is the nearest thing that is listed here."
_NO_ACTION = "No action was found. To give one, enter it plainly, as in `{}: wait`."


def read_post(
    draft: TableDraft, who: Character, post: str, *, with_model: bool = False
) -> RoundOrder:
    """Only what a player wrote goes to the model, and then only if it names nobody hidden."""
    state = on_stage(draft.state, who)
    who, pronoun = state.character(who.id), draft.table.pronouns.get(who.id) or pronoun_in(post)
    if exact := order_syntax.read_exact(state, who, post):
        return exact
    order = _by_its_words(state, who, post, pronoun)
    hidden = [c.name for c in lurkers(state) if re.search(rf"(?i)\b{re.escape(c.name)}\b", post)]
    is_plain = len(post.split()) <= TERSE and order_syntax.is_sure(order)
    if with_model and draft.calls and who.player and not is_plain and not hidden:
        order = model_post_reading.read(draft, who, post) or order
    doubts = [f"{name} is hidden, and cannot be a target." for name in hidden[:1]]
    doubts += [_NO_ACTION.format(who.name)] * (not order_syntax.rows(order))
    return order.model_copy(update={"doubts": (*order.doubts, *doubts)})


def _by_its_words(state: State, who: Character, post: str, pronoun: str | None) -> RoundOrder:
    clauses = [*told(state, who, post, pronoun)]
    deeds, is_terse = [*read_deeds(clauses)], len(post.split()) <= TERSE
    is_written = state.content.adventure.id != BLANK.id and not state.fight(who.place)
    is_open = all(each.action == "unread" or each.doubt == GUESS for each in deeds)
    if who.player and (is_written or (is_terse and is_open)):
        own = (each for each in clauses if each.shares() and not each.passage.condition)
        lines = {post: post} if is_terse else {_line(each): each.passage.sentence for each in own}
        listed = _as_in_a_solo_game(situation(state, who.id), lines, is_terse)
        deeds = [e for e in deeds if not any(is_terse or o.sentence in e.sentence for o in listed)]
        deeds = sorted([*deeds, *listed], key=lambda each: untagged(post).find(each.sentence[:30]))
    return order_of(state, who, deeds)


def _line(told: Told) -> str:
    is_speech = told.passage.voice == "speech"
    return f'say "{told.passage.sentence}"' if is_speech else told.wording.clause.written()


def _as_in_a_solo_game(known: Situation, lines: dict[str, str], is_terse: bool) -> list[Deed]:
    """An adventure's ways, topics and exits, and trading, crafting and resting."""
    found: dict[str, Deed] = {}
    for line, sentence in [*lines.items()][-_MOST_PARSED:]:
        action = (reading := parse(line, known)).action
        is_small_talk = isinstance(action, Talk) and (not action.topic or " " in action.topic)
        is_listed = not (is_small_talk or isinstance(action, Attack | Move | Use | Improvise))
        if action and (is_terse or is_listed):
            label, doubt = order_syntax.exact(action), "" if reading.certain else _NEAREST
            found[label] = Deed(action="option", target=label, sentence=sentence, doubt=doubt)
    return [*found.values()]
