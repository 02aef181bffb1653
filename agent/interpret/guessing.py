"""A last try at a clause whose verb led nowhere, by the obvious use of what it names.

Going somewhere and an author's free ways are cheap to be wrong about, so they are done. Whatever
costs something or starts a fight is only offered. No guess is certain.
"""

from agent.interpret import ways
from agent.interpret.clause import Clause
from agent.interpret.nouns import SORT
from agent.interpret.reading import Reading
from agent.interpret.words import CUES, DIRECTIONS, is_filler, terms, tokens
from rules.actions import Attack, Attempt, Go, Move, Take
from rules.scene import Fixture

_MOST_STRANGE = 1  # words besides the verb that a guess may leave unexplained


def guess(c: Clause) -> Reading | None:
    if is_filler(c.words[0]):
        return None
    for guesser in (_journey, _hinted_way, _only_use, _blow, _picking_up):
        if reading := guesser(c.afresh(verb=c.verb or "use")):
            return reading._replace(certain=False)
    return by_part(c)


def by_part(c: Clause) -> Reading | None:
    """A part that a description mentions stands for the whole, as in "smash the hinges"."""
    for at in c.left()[:2]:
        wholes = [each for each in c.place.features if c.words[at].text in _described(each)]
        if at and len(wholes) == 1 and c.words[at - 1].text == "the":
            words = [*c.words[:at], *tokens(wholes[0].name), *c.words[at + 1 :]]
            if reading := ways.attempt(c.afresh(words)) or _obvious(c.afresh(words)):
                return reading._replace(certain=False)
    return None


def _described(thing: Fixture) -> set[str]:
    return {*terms(thing.text), *(term for way in thing.ways for term in ways.label_terms(way))}


def _obvious(c: Clause) -> Reading | None:
    if not _is_earnest(c):
        return None
    c = c.afresh(verb=c.verb or "use")
    return _hinted_way(c.afresh(verb=c.verb)) or _only_use(c)


def _is_earnest(c: Clause) -> bool:
    """Whether the verb could be a way of getting on, which licking and painting are not."""
    return c.words[0] not in CUES["fooling"] and not c.words[0].mended


def _journey(c: Clause) -> Reading | None:
    """As in "sashay towards the depot" and "scurry behind a rock"."""
    if not _is_earnest(c) or c.afresh().verb not in ("", "go"):
        return None
    if c.view.fight and c.words[1:2] and c.words[1].text == "behind" and not c.spot(c.people):
        return c.do([Move(how="cover")])
    headings = {each.label for each in c.heed(DIRECTIONS)} - {"up", "down"}
    routes = [each for each in c.place.exits if each.direction in headings]
    routes = c.find(routes or c.place.exits, c.after(*CUES["heading"].words)) or routes
    return None if c.left(c.whole) else c.do(Go(to=each.id) for each in routes)


def _hinted_way(c: Clause) -> Reading | None:
    """The words of one way, as in "scroll through the messages"."""
    owners = c.find(c.owners) or c.owners
    span = [0, *c.free(range(1, c.end))]
    hints = [(ways.evidence(c.words, span, way), o, way) for o in owners for way in o.ways]
    hints.sort(key=lambda hint: -sum(hint[0].values()))
    best, second, *_ = [*(sum(hint[0].values()) for hint in hints), 0, 0]
    if best == second or best < (ways.LABELLED if c.about else ways.KEYWORD):
        return None
    clues, owner, way = hints[0]
    c.used.update(clues)
    c.heed("prop")
    if len(c.left()) > _MOST_STRANGE or c.lacking():
        return None
    attempt = [Attempt(target=owner.id, way=way.id)]
    safe = _is_earnest(c) and not ways.is_weighty(way) and owner not in c.foes
    return c.do(attempt) if safe else c.ask(attempt)


def _only_use(c: Clause) -> Reading | None:
    """A thing that has ways, and nothing else, as in "kickstart the engine"."""
    owners = c.object(c.place.features)
    if c.left(c.whole):
        return None
    direct = c.says("the") and c.words[1] not in CUES["preposition"]
    peaceful = c.verb not in ("attack", "shoot", "stab", "punch")
    plain = direct and peaceful and _is_earnest(c)
    return ways.any_way(c, owners) if plain else c.ask(ways.attempts(owners))


def _blow(c: Clause) -> Reading | None:
    """A foe and nothing else. With a weapon named too, there is little doubt."""
    foe = c.spot(c.foes)
    if not foe or not _is_earnest(c) or c.afresh().verb:
        return None
    targets = c.find(c.foes)
    weapons = [item for item in c.pack if item.kind == "weapon"]
    arms = c.find(weapons, c.after("with")) or c.afresh(verb="").find(weapons, [0])
    for cue in ("blow", "vitals"):
        c.heed(cue)
    if c.left(c.whole):
        return None
    blows = [Attack(target=each.id, weapon=arms[0].id if arms else "") for each in targets]
    return c.do(blows) if arms and c.view.fight else c.ask(blows)


def _picking_up(c: Clause) -> Reading | None:
    lying = c.spot(c.place.items)
    if not lying or lying.fit <= SORT or not _is_earnest(c):
        return None
    items = c.find(c.place.items)
    return None if c.left(c.whole) else c.ask(Take(item=each.id) for each in items)
