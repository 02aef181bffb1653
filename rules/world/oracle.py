"""Yes or no: from the game's state where that says, and otherwise from a d12."""

import hashlib
import re
from collections.abc import Callable, Iterator

from rules.action_draft import Plan, Turn
from rules.actions import Introduce, Oracle
from rules.adventure_format import Place
from rules.base_types import Named, Refused
from rules.character import Character
from rules.dice import face
from rules.effects import Effects
from rules.events import OracleAnswered
from rules.state import State
from rules.world import story_clocks
from rules.world.apply_effects import apply_effects
from rules.world.improvised_content import plan_introduce
from rules.world.name_matching import is_proper, the, words
from rules.world.noted_facts import indexed, record

YES_UP_TO = {"unlikely": 3, "even": 6, "likely": 9}  # on a d12
CONCEALMENT = re.compile(
    r"\b(secret\w*|hid(e|es|den|ing)?|conceal\w*|(booby)?trap\w*|tripwires?|ambush\w*|stash\w*"
    r"|buried|lie[sd]?|lying|liar|truth\w*|honest|trust\w*|guilty|innocent|culprit|traitor"
    r"|betray\w*|murder\w*|killer|thief|stole\w*|sabotag\w*|poisoned)\b"
)
_OPEN_QUESTION = re.compile(
    r"((so|and|but) )?(whats?|whos?|whom|whose|wheres?|when|why|hows?|which)\b"
)
# What the engine keeps, so that chance could only contradict it.
_KEPT = re.compile(
    r"\b(caps|hp|hit points|xp|level|quest|exit|alone|(any|some)(one|body)( else)? (here|around))\b"
    r"|^(am i|(do|dont|have) i (still )?(have|own|carry|got))\b"
    r"|\bit (still )?(day|night|morning|evening|noon|dark)"
)
_PERSONAL = re.compile(r"\b(alive|dead|die[ds]?|killed|here|hurt|wounded|armed|hostile|friendly)\b")
Complication = tuple[str, Callable[[Turn], object]]


def plan_oracle(state: State, who: Character, action: Oracle) -> Plan:
    said = " ".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", action.question.casefold())))
    question = f"{action.question.rstrip('?. ')}?"
    if not said or (state.content.revision and _OPEN_QUESTION.match(said)):
        raise Refused("malformed", "Ask a question that can be answered yes or no.")
    where = who.place if "here" in said.split() else None
    digest = hashlib.sha256(f"{where}:{said.replace(' ', '')}".encode()).hexdigest()
    asked = f"oracle/{digest[:20]}"
    if (known := _known(state, who, said)) is not None:
        text = f"{question} {'Yes' if known else 'No'}."
        answered = OracleAnswered(who=who, passed=known, die=0, asked="again", text=text)
        return Plan("Ask the oracle", lambda t: t.emit(answered))
    kept = state.content.revision and _is_kept(state, who, said)
    if kept or CONCEALMENT.search(said) or _authored(state, words(action.question)):
        raise Refused("not-for-chance", "That is not left to chance. Look, ask or try it.")

    def run(t: Turn) -> None:
        # Its own stream: asking cannot move the dice, and undoing cannot change the answer.
        pips, again = face(t.dice.seed, asked, 1, 12), bool(t.mark(asked))
        yes = t.mark(asked) > 0 if again else pips <= YES_UP_TO[action.likelihood]
        answer, complication = f"{question} {'Yes' if yes else 'No'}", None
        if not again:
            t.set_mark(asked, 1 if yes else -1)
            record(t, f"{answer}.", where)
            at_peace = who.standing and not (t.game.ended or t.hostiles(who.place))
            if pips in (YES_UP_TO[action.likelihood], 12) and at_peace and t.content.revision:
                possible = list(_complications(t, who))
                complication = possible[face(t.dice.seed, asked, 2, len(possible)) - 1]
                answer += f", {'but' if yes else 'and'} {complication[0]}"
        asked_before = "again" * again
        t.emit(OracleAnswered(who=who, passed=yes, die=pips, asked=asked_before, text=f"{answer}."))
        if complication:
            complication[1](t)

    return Plan("Ask the oracle", run)


def _complications(state: State, who: Character) -> Iterator[Complication]:
    """What could go wrong here and now."""

    def having(effects: Effects) -> Callable[[Turn], object]:
        return lambda t: apply_effects(t, who, effects)

    yield "you lose an hour making sure", having(Effects(minutes=60))
    for clock in story_clocks.running(state, who)[:1]:
        yield "meanwhile others have not been idle", having(Effects(tick={clock.id: 1}))
    company = [each for each in state.present(who.place) if each.standing and not each.player]
    for each in company:
        if each.met and each.attitude == "neutral" and not each.follows:
            cooler = Effects(attitude={each.id: "wary"})
            yield f"{the(each.name)} does not like your interest in it", having(cooler)
            break
    if state.get(Place, who.place).wild and all(each.follows for each in company):
        prowler = Introduce(kind="encounter", name="stray dog", text="It is all ribs and teeth.")
        try:
            yield "something has picked up your scent", plan_introduce(state, who, prowler).run
        except Refused:  # there have been enough of those
            return


def _known(state: State, who: Character, said: str) -> bool | None:
    """The answer, if the question is about what the player already knows."""
    if not state.content.revision:
        return None
    having = r"(?:do i (?:still )?(?:have|own|carry)|have i (?:still )?got|am i carrying)"
    if caps := re.fullmatch(rf"{having} (?:at least )?(\d{{1,9}}|any) caps", said):
        return who.caps >= (1 if caps[1] == "any" else int(caps[1]))
    if thing := re.fullmatch(rf"{having} (?:an? |any |the |my |some )?(\D+)", said):
        if any(_names(state.item(each.item), thing[1]) for each in who.pack):
            return True
        listed = any(_names(each, thing[1]) for each in state.content.catalogue.items.values())
        return False if listed else None
    if asked := re.fullmatch(r"(?:is|am) (.+?) (?:still |really )?(alive|dead|here)", said):
        named = _people(state, who, asked[1]) if asked[1] != "i" else [who]
        if len(named) == 1:
            (one,) = named
            return {"alive": not one.dead, "dead": one.dead, "here": one.place == who.place}[
                asked[2]
            ]
    return None


def _is_kept(state: State, who: Character, said: str) -> bool:
    """Whether it asks after goods, foes, the sheet or someone's fate."""
    book, asked = state.content.catalogue, words(said)
    things: list[Named] = [*book.items.values(), *book.foes.values()]
    at_hand = re.search(r"\b(here|there|find|nearby|around)\b", said)
    if _KEPT.search(said) or (at_hand and any(words(each.name) <= asked for each in things)):
        return True
    names = (name for each in state.present(who.place) for name in words(each.name))
    someone = asked.intersection(names) or any(indexed(state, word) for word in said.split())
    return bool(someone and _PERSONAL.search(said))


def _people(state: State, who: Character, name: str) -> list[Character]:
    """Those of that name whom the player has met, or can see."""
    cast = map(state.character, state.content.adventure.people)
    far = indexed(state, name)
    elsewhere = [each for each in (*cast, far) if isinstance(each, Character) and each.met]
    known = {each.id: each for each in (*state.present(who.place), *elsewhere)}
    return [each for each in known.values() if words(name) and words(name) <= words(each.name)]


def _names(thing: Named, phrase: str) -> bool:
    asked = {word.removesuffix("s") for word in words(phrase)}
    names = (words(name) for name in (thing.name, *thing.aliases))
    return bool(asked) and any(asked <= {word.removesuffix("s") for word in name} for name in names)


def _authored(state: State, said: frozenset[str]) -> bool:
    """Whether it names anything of the author's. Plain and hidden things are treated alike."""
    tale = state.content.adventure
    things: list[Named] = [*tale.people.values(), *tale.features.values(), *tale.items.values()]
    names = (words(name) for thing in things for name in (thing.name, *thing.aliases))
    people = (words(each.name) for each in tale.people.values() if is_proper(each.name))
    return any(name and name <= said for name in names) or any(name & said for name in people)
