"""From a post to an order. The Overseer sees how it was read before anything is rolled."""

import re
from collections.abc import Iterator, Sequence

from agent.interpret.parser import parse
from agent.interpret.parser_types import situation
from agent.language.markup import untagged
from agent.table import model_post_reading, order_syntax
from agent.table.command_draft import TableDraft
from agent.table.deeds_to_orders import GUESS, Deed, order_of
from agent.table.reading.post_actions import read_deeds
from agent.table.reading.post_clauses import SPEECH, pronoun_in
from agent.table.records import RoundOrder
from rules.actions import Action, Attack, Improvise, Move, Talk, Use
from rules.engine import Character, State
from rules.overseer import BLANK, lurkers, on_stage
from rules.view import words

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
    deeds, own = read_deeds(state, who, post, pronoun)
    is_terse = len(post.split()) <= TERSE
    is_written = state.content.adventure.id != BLANK.id and not state.fight(who.place)
    is_open = all(each.action == "unread" or each.doubt == GUESS for each in deeds)
    if who.player and (is_written or (is_terse and is_open)):
        listed = list(_as_in_a_solo_game(state, who, post, own, is_terse))
        taken = {each.sentence for each in listed}
        deeds = [*(each for each in deeds if each.sentence not in taken), *listed]
        deeds.sort(key=lambda each: " ".join(untagged(post).split()).find(each.sentence[:30]))
    return order_of(state, who, deeds)


def _as_in_a_solo_game(
    state: State, who: Character, post: str, own: Sequence[tuple[str, str]], is_terse: bool
) -> Iterator[Deed]:
    """An adventure's ways, topics and exits, and trading, crafting and resting."""
    known = situation(state, who.id)
    lines = [(post, post)] if is_terse else [each for each in own if each[0].split()[1:]]
    speech = [] if is_terse else SPEECH.findall(untagged(post))
    lines += [(f"say {said}", said[1:-1]) for said in speech]
    for line, sentence in lines[:_MOST_PARSED]:
        reading = parse(line, known)
        listed = (e.action for e in reading.choices if not isinstance(e.action, Attack | Improvise))
        is_order = is_terse and line.split()[0].lower() not in ("he", "she", *words(who.name))
        offered = (action for action in listed if is_order)
        if (action := reading.action or next(offered, None)) and (is_terse or _is_listed(action)):
            doubt = "" if reading.action and reading.certain else _NEAREST
            yield Deed(
                action="option", target=order_syntax.exact(action), sentence=sentence, doubt=doubt
            )


def _is_listed(action: Action) -> bool:
    if isinstance(action, Talk):
        return bool(action.topic)
    return not isinstance(action, Attack | Move | Use | Improvise)
