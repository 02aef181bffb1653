"""An order as exact commands, written and read back; and what in it needs the Overseer's yes."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from agent.campaign.log_entry_types import Step
from agent.graph.tools import permitted
from agent.table.command_draft import actions_of
from agent.table.records import Cue, HeldAction, OrderStep, RoundOrder
from rules.actions import Action, Attack, Move, Rest, Use, command, read_command
from rules.base_types import Refusal, Refused
from rules.content import Item
from rules.engine import Character, State
from rules.overseer import MAX_STEPS, CallCheck, handle, stage_of
from rules.view import listed, matches, the, unambiguous

Timing = Literal["now", "held", "otherwise"]
Row = tuple[Timing, OrderStep]
_PIECE = re.compile(r"""(?:'[^']*'|"[^"]*"|[^;])+""")
_WHEN = re.compile(
    r"""(?is)\s*(?:(?P<otherwise>otherwise)|if (?:(?P<words>(?:'[^']*'|"[^"]*")+)"""
    rf"|(?P<watched>[^:]+) (?P<cue>{'|'.join(get_args(Cue))}))):(?P<rest>.+)"
)


def step(action: Action, said: str = "", doubt: str = "") -> OrderStep:
    return OrderStep(**dict(Step.of(action, "overseer")), said=said, doubt=doubt)


def rows(order: RoundOrder) -> list[Row]:
    held, otherwise = (order.held.steps, order.held.otherwise) if order.held else ((), ())
    parts: dict[Timing, Sequence[OrderStep]] = {
        "now": order.steps,
        "held": held,
        "otherwise": otherwise,
    }
    return [(timing, each) for timing, steps in parts.items() for each in steps]


def with_rows(order: RoundOrder, new: Sequence[Row], held: HeldAction | None) -> RoundOrder:
    """`held` gives the condition. With nothing held, what was to be done otherwise is done."""
    now, steps, otherwise = (tuple(s for t, s in new if t == each) for each in get_args(Timing))
    if not (held and steps):
        return order.model_copy(update={"steps": (*now, *otherwise), "held": None})
    held = held.model_copy(update={"steps": steps, "otherwise": otherwise})
    return order.model_copy(update={"steps": now, "held": held})


def is_sure(order: RoundOrder) -> bool:
    return bool(rows(order)) and not order.doubts and not any(s.doubt for _, s in rows(order))


def written(order: RoundOrder) -> list[str]:
    """Joined by '; ', these read back as the same order."""
    leads = {"now": "", "held": condition(order.held) + ": ", "otherwise": "otherwise: "}
    pieces = [leads[when] + exact(a) for when, each in rows(order) for a in actions_of([each])]
    return pieces + [f"fallback={order.fallback}"] * bool(order.fallback)


def condition(held: HeldAction | None) -> str:
    if not held or held.cue != "call":
        return f"if {','.join(held.watched)} {held.cue}" if held else ""
    return "if '" + held.words.replace("'", "'\"'\"'") + "'"


def exact(action: Action) -> str:
    """With a field named, which is what tells a command from prose."""
    if isinstance(action, CallCheck):
        fields = action.model_dump(include={"task", "difficulty", "bonus"}, exclude_defaults=True)
        return " ".join(["check", *(f"{name}={shlex.quote(str(v))}" for name, v in fields.items())])
    if action == Rest():
        return "rest until-morning"
    name, value = next(iter(action.model_dump(mode="json").items()))
    typed = command(action)
    return typed if "=" in typed else f"{action.verb()} {name}={shlex.quote(str(value))}"


def read_exact(state: State, who: Character, text: str) -> RoundOrder | None:
    """The order in a text that is nothing but commands."""
    found, held, fallback = list[Row](), None, None
    for piece in filter(str.strip, _PIECE.findall(text)[: 2 * MAX_STEPS]):
        if named := re.fullmatch(r"\s*fallback=(.+)", piece):
            fallback = person(state, who, named[1]).id
            continue
        when = _WHEN.fullmatch(piece)
        if not (action := read_action(who, when["rest"] if when else piece)):
            return None
        timing, held = read_timing(state, who, when, held)
        found.append((timing, step(action)))
    return with_rows(RoundOrder(fallback=fallback), found, held) if found else None


def split_timing(text: str) -> tuple[re.Match[str] | None, str]:
    when = _WHEN.fullmatch(text)
    return when, when["rest"] if when else text


def read_timing(
    state: State, who: Character, when: re.Match[str] | None, held: HeldAction | None
) -> tuple[Timing, HeldAction | None]:
    if not when or when["otherwise"]:
        return "otherwise" if when else "now", held
    if when["words"]:
        return "held", HeldAction(words=shlex.split(when["words"])[0][:120], cue="call", steps=())
    watched = [person(state, who, name) for name in when["watched"].split(",")]
    words = f"{listed((each.name for each in watched), 'or')} {when['cue']}"
    fields = {"words": words, "cue": when["cue"].lower(), "watched": [each.id for each in watched]}
    return "held", HeldAction.model_validate(fields | {"steps": ()})


def read_action(who: Character, text: str) -> Action | None:
    verb, _, rest = " ".join(text.split()).partition(" ")
    if verb.lower() == "move" and rest.lower() in get_args(Move.model_fields["how"].annotation):
        text = f"move how={rest}"
    elif (verb, rest) == (Rest.verb(), "until-morning"):
        return Rest()
    elif verb.lower() == "check" and "=" in rest:
        text = f"{CallCheck.verb()} {rest} who={who.id} deed=true secret=false"
    is_exact = re.search(r"\w=\S", text)
    found = read_command(text, [*permitted("overseer").values(), CallCheck]) if is_exact else None
    if isinstance(found, Refusal):
        raise Refused(found.code, found.message)
    return found


def person(state: State, who: Character, name: str) -> Character:
    company = [handle(state, each) for each in state.present(stage_of(who))]
    if not (found := matches(name.strip(), company)):
        raise Refused("not-found", f"Nobody here is called {name.strip()[:60]!r}.")
    return state.character(unambiguous(found).id)


def carried(state: State, who: Character, name: str) -> str:
    """The id of something that they can use. With no name, the weapon in their hand."""
    innate = (each for each in state.content.catalogue.items.values() if each.innate)
    things = [state.item(who.weapon), *(state.item(each.item) for each in who.pack), *innate]
    if not (found := matches(name.strip() or who.weapon, things)):
        raise Refused("not-carried", f"{who.name} carries no {name.strip()[:60]}.")
    return found[0].id


def question(state: State, who: Character, order: RoundOrder) -> str:
    """Healing a foe or attacking a friend is never done on a reading alone."""
    deeds = _against_their_side(state, who, actions_of([each for _, each in rows(order)]))
    found = "" if order.confirmed else listed(dict.fromkeys(deeds))
    return found and f"Does {the(who.name)} really mean to {found}?"


def _against_their_side(state: State, who: Character, actions: Sequence[Action]) -> Iterator[str]:
    company = [each for each in state.present(stage_of(who)) if each.id != who.id and not each.dead]
    for action in actions:
        if not isinstance(action, Attack | Use):
            continue
        name = action.target if isinstance(action, Attack) else action.on
        meant = [state.character(e.id) for e in matches(name, [handle(state, c) for c in company])]
        things = [
            *(state.item(each.item) for each in who.pack),
            *state.content.catalogue.items.values(),
        ]
        used: list[Item] = matches(action.item, things) if isinstance(action, Use) else []
        if used and used[0].kind == "aid":
            yield from (f"heal {the(c.name)}, a foe" for c in meant[:1] if _opposed(who, c))
        elif meant and all(_is_friend(who, each) for each in meant):
            yield f"attack {the(meant[0].name)}, a friend"


def _opposed(one: Character, other: Character) -> bool:
    return one.ally != other.ally and "hostile" in (one.attitude, other.attitude)


def _is_friend(who: Character, other: Character) -> bool:
    if who.ally:
        return other.ally or other.attitude == "friendly"
    return not other.ally and who.attitude == other.attitude
