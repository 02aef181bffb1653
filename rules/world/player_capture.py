"""Giving up, and being held. It costs less than being beaten, and there is always a way out."""

from collections.abc import Sequence

from rules import actions
from rules.action_draft import Plan, Turn
from rules.adventure_format import Feature, Way
from rules.base_types import Refused
from rules.character import Character
from rules.effects import Effects
from rules.events import Happened
from rules.state import Captivity, State
from rules.world.add_entities import add_feature, fresh_id
from rules.world.apply_conditions import afflict, cure
from rules.world.arrival import arrive
from rules.world.evaluate_requirements import escapes, is_open
from rules.world.fight_start_and_costs import spend
from rules.world.hit_points import defeat
from rules.world.inventory import BARE_HANDS, drop_weapon, pay, take_up_weapon
from rules.world.name_matching import listed, sentence, the

CAPTIVE = "captive"
_WAYS = (
    Way(
        id="slip",
        label="Slip your bonds and get away",
        words=("escape", "wriggle", "untie"),
        task="dodge",
        grade=2,
        success="The knot gives, a thread at a time, while nobody is looking.",
        failure="The knot only bites deeper.",
    ),
    Way(
        id="plead",
        label="Talk them into letting you go",
        words=("beg", "plead", "persuade"),
        task="speech",
        success="In the end you are more trouble to keep than to lose.",
        failure="You are told to save your breath.",
    ),
    Way(
        id="wait",
        label="Wait to be turned loose (6 hours)",
        words=("wait", "sit", "sleep"),
        success="They tire of guarding you, and turn you out with your weapon thrown after you.",
        then=Effects(minutes=360),
    ),
)
_WITH_HANDS_TIED = (actions.Talk, actions.Improvise, actions.Attempt)


def plan_surrender(state: State, who: Character) -> Plan:
    if not state.hostiles(who.place):
        raise Refused("no-fight", "Nobody is fighting you.")
    require_takers(state, who, foes := captors(state, who))

    def run(t: Turn) -> None:
        spend(t, who, "done")
        take_prisoner(t, who, foes)

    stakes = "You are disarmed and tied up, and lose half your caps."
    return Plan("Surrender", run, stakes=stakes)


def captors(state: State, who: Character) -> list[Character]:
    """Those who could take a prisoner come first. Their beasts and machines obey them."""
    return sorted(state.hostiles(who.place), key=lambda each: each.nature != "person")


def is_captor(state: State, who: Character, other: Character) -> bool:
    held = state.find(Captivity, who.id)
    return bool(held and CAPTIVE in who.conditions and other.id in held.foes)


def require_takers(state: State, who: Character, foes: Sequence[Character]) -> None:
    if foes[0].nature != "person" or foes[0].ally:
        names = listed(dict.fromkeys(the(each.name) for each in foes))
        raise Refused("no-quarter", f"There is no surrendering to {names}. Fight, or run.")
    if any(each.player and each.standing and each != who for each in state.present(who.place)):
        raise Refused("no-quarter", "Nobody takes prisoners while your friends fight on.")
    if CAPTIVE in who.conditions:
        raise Refused("already-done", "You are a prisoner already.")


def take_prisoner(t: Turn, who: Character, foes: Sequence[Character]) -> None:
    if not (who := t.character(who.id)).standing:
        return
    leader, ways = foes[0], {w.id: w.model_copy(update={"opens": True}) for w in _WAYS}
    bonds = Feature(
        id=fresh_id(t, "bonds"),
        place=str(who.place),
        name="bonds",
        aliases=("ropes", "knot", "restraints"),
        text=sentence(f"{the(leader.name)} has tied your hands."),
        ways=ways,
    )
    add_feature(t, t.add(bonds))
    hostile = tuple(each.id for each in foes if t.character(each.id).hostile)
    t.put(Captivity(id=who.id), bonds=bonds.id, foes=hostile, weapon=who.weapon)
    for name in hostile:
        t.update(t.character(name), attitude="wary", alerted=False, met=True)
    t.emit(Happened(kind="captured", who=leader, whom=who))
    drop_weapon(t, who)
    if hostile:
        t.update(leader, caps=t.character(leader.id).caps + who.caps // 2)
        pay(t, who, -(who.caps // 2), "robbed")
    afflict(t, who, CAPTIVE)


def require_free(who: Character, action: actions.Action) -> None:
    if CAPTIVE in who.conditions and who.player and not isinstance(action, _WITH_HANDS_TIED):
        raise Refused("captive", "Not with your hands tied.", (way.label for way in _WAYS))


def review(t: Turn, who: Character) -> bool:
    """Let a prisoner go once the bonds or a captor have given way, and say whether one was."""
    if CAPTIVE not in who.conditions or not (held := t.find(Captivity, who.id)):
        return False
    bonds, foes = t.get(Feature, held.bonds), [t.character(name) for name in held.foes]
    yielded = [each for each in foes if is_open(t, each.id) or each.place != bonds.place]
    fighting, gone = t.hostiles(bonds.place), who.place != bonds.place
    if not (is_open(t, bonds.id) or yielded or fighting or gone):
        return False
    site = t.site(bonds.place)
    t.update(site, features=tuple(name for name in site.features if name != bonds.id))
    cure(t, who, CAPTIVE)
    if held.weapon != BARE_HANDS and not gone:
        take_up_weapon(t, who, held.weapon)
    for foe in foes:
        if foe in yielded:
            defeat(t, foe)
        elif foe.attitude == "wary":
            t.update(foe, attitude="hostile", alerted=bool(fighting))
    if t.hostiles(who.place) and not (fighting or gone):
        routes = (place for place in escapes(t, who) if not t.hostiles(place))
        if refuge := next(routes, None):
            arrive(t, t.character(who.id), refuge)
    return True
