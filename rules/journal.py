"""What the player has found out so far. Like the view, it holds nothing that they have not."""

from rules.adventure_format import Person, Place
from rules.base_types import Attitude, Frozen
from rules.state import State
from rules.view import view
from rules.view_types import DealView, FactionView, QuestView, Thing
from rules.world.what_people_know import said_so_far, story_of


class Acquaintance(Thing):
    place: str  # where they are, if the player has been there
    attitude: Attitude
    companion: bool
    dead: bool
    story: str  # what they claim and how they seem, or the truth once it is out
    unmasked: bool
    told: tuple[str, ...]


class Journal(Frozen):
    quests: tuple[QuestView, ...]
    clues: tuple[Thing, ...]
    people: tuple[Acquaintance, ...]
    factions: tuple[FactionView, ...]
    signs: tuple[Thing, ...]
    deals: tuple[DealView, ...]


def journal(state: State, name: str) -> Journal:
    seen, game = view(state, name), state.game
    # A campaign from an earlier release kept no list of those spoken to.
    cast = () if state.content.revision else state.content.adventure.people
    met = (each for each in cast if state.character(each).met and state.get(Person, each).greeting)
    people = dict.fromkeys((*game.companions, *game.spoken_to, *met))
    return Journal(
        quests=seen.quests,
        clues=seen.clues,
        people=tuple(_acquaintance(state, each) for each in people),
        factions=seen.factions,
        signs=seen.signs,
        deals=seen.deals,
    )


def _acquaintance(state: State, name: str) -> Acquaintance:
    person, body = state.get(Person, name), state.character(name)
    place = state.find(Place, body.place)
    known = place and not body.follows and state.site(place.id).visited is not None
    return Acquaintance(
        id=name,
        name=person.name,
        aliases=person.aliases,
        text=person.text,
        place=place.name if place and known else "",
        attitude=body.attitude,
        companion=body.follows is not None,
        dead=body.dead,
        story=story_of(person, body),
        unmasked=body.unmasked,
        told=said_so_far(state, person),
    )
