"""Hidden foes. They wait in a place that nothing leads to, so no rule or view gives them away."""

from rules.action_draft import Turn
from rules.adventure_format import Place
from rules.base_types import Id, Refused
from rules.character import Character
from rules.overseer.action_base_class import OverseerAction
from rules.state import State
from rules.world import add_entities

BACKSTAGE = Place(id="hidden-from-the-party", name="in hiding", depth=4)


class Conceal(OverseerAction):
    """Hide someone at a place."""

    who: Id
    place: Id

    def run(self, t: Turn) -> None:
        if (who := t.character(self.who)).ally or who.dead:
            raise Refused("cannot-hide", "Only a living foe or bystander can be kept out of sight.")
        if not t.find(Place, BACKSTAGE.id):
            add_entities.add_site(t, t.add(BACKSTAGE))
        moved = add_entities.relocate(t, who, BACKSTAGE.id)
        t.update(moved, came_from=self.place, position=who.position, in_cover=who.in_cover)


class Reveal(OverseerAction):
    """Bring someone out of hiding. One who `pounces` is unseen until their first attack."""

    who: Id
    pounces: bool = False

    def run(self, t: Turn) -> None:
        who = t.character(self.who)
        moved = add_entities.relocate(t, who, stage_of(who))
        kept = {"position": who.position, "in_cover": who.in_cover}
        t.update(moved, came_from=None, hidden=self.pounces, alerted=False, **kept)


def is_lurking(who: Character) -> bool:
    return who.place == BACKSTAGE.id


def lurkers(state: State) -> list[Character]:
    return state.present(BACKSTAGE.id) if state.find(Place, BACKSTAGE.id) else []


def stage_of(who: Character) -> str:
    """Where someone is in the story, hidden or not."""
    return str(who.came_from if is_lurking(who) else who.place)


def is_unseen(state: State, who: Character) -> bool:
    """Whether the party could know nothing of what they do."""
    is_away = all(each.place != who.place for each in state.party)
    return not who.ally and (who.hidden or is_lurking(who) or is_away)


def on_stage(state: State, who: Character) -> State:
    """As things would be if they stepped out."""
    if not is_lurking(who):
        return state
    t = Turn.on(state)
    Reveal(who=who.id, pounces=True).run(t)
    return t.close()
