"""Ruling on what no author foresaw: one check, with every stake fixed before it is rolled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.action_draft import Plan, Turn
from rules.actions import Improvise
from rules.base_types import Refused
from rules.character import Character
from rules.check_odds import Challenge, Check
from rules.events import Attempted
from rules.stake_syntax import Stake
from rules.state import State
from rules.world import deals, default_improvised_rulings, improvisation_limits, improvised_odds
from rules.world.fight_start_and_costs import alert, spend
from rules.world.name_matching import listed, sentence, the
from rules.world.stakes import require_hands, terms_of
from rules.world.stakes.persuasion_costs import Valuation, price
from rules.world.stakes.stake_types import Side, Terms, Try, cannot, in_sight
from rules.world.wasteland import near_miss

FAILED, FAILED_TWICE = -1, -2  # a try's mark; after a success, it holds the day
PATIENCE = 2  # how often in a day someone will hear a plea that no number hangs on
_OLD_WORDS = {"give": "gift", "hazard": "hurt"}
_BOLD = {Stake("hurt", "me"), Stake("disarm", "me"), Stake("capture", "me")}
_BOLDER = "the same, with lose: hurt me, disarm me or capture me"
_LAST = {"leave": 1, "go": 2}  # the other stakes need everyone where they are


class FixedRuling(NamedTuple):
    attempt: Try
    spent: list[Terms]  # whatever the dice say
    won: list[Terms]
    lost: list[Terms]
    price: Valuation
    keys: list[str]
    reopens: bool


def plan_improvise(
    state: State, who: Character, action: Improvise, *, by_player: bool = False
) -> Plan:
    """With `by_player`, no model or Overseer has judged the idea, so the engine does."""
    as_released = not (state.content.revision or action.win or action.lose or action.offer)
    wins = _stakes(action.success, action.win)
    named = (stake.target for stake in (*wins, *map(Stake.read, action.offer)))
    if not action.target and (first := next((n for n in named if in_sight(state, who, n)), "")):
        action = action.model_copy(update={"target": first})
    attempt = Try(state, who, action, Stake(""), "win", Counter(), as_released)
    losses = _stakes(action.failure if action.failure != "time" else "nothing", action.lose)
    if refereed := by_player and not as_released:
        attempt = attempt._replace(action=default_improvised_rulings.with_skill(attempt, wins))
    if as_released and wins and isinstance(attempt.target, Character):
        attempt.person()  # refuses if they are dead, or out cold
    require_hands(attempt, wins)
    offered = [_terms(attempt, stake, "offer") for stake in map(Stake.read, action.offer)]
    won = [each for each in offered if not each.spent]
    won += _once_each([_terms(attempt, stake, "win") for stake in wins])
    spent = [each for each in offered if each.spent]
    reopens = _reopens(attempt, won)
    if refereed or reopens:
        cost_of_failure = default_improvised_rulings.cost_of_failure(attempt, wins)
        losses += [cost_of_failure] * (cost_of_failure.effect != "time" or not losses)
    if reopens and not attempt.fighting:
        spent.append(_terms(attempt, Stake("time", "", "30 minutes"), "offer"))
    lost = _losses(attempt, losses)
    cost = price(state, [*won, *spent[: len(spent) - reopens]], risky=any(e.costly for e in lost))
    if cost.fair and action.difficulty == "trivial":
        won = [each._replace(keys=()) if each.asks else each for each in won]
    keys = [f"improvised/{key}" for each in won for key in each.keys]
    ruling = FixedRuling(attempt, spent, won, lost, cost, keys, reopens)
    risky = any(each.costly for each in (*won, *spent))
    if action.difficulty == "trivial" and not keys:
        stakes = _clauses([*spent, *won], "{}.")
        return Plan(
            sentence(action.what),
            lambda t: _settle(t, ruling, near_miss.Result()),
            None,
            stakes,
            risky,
        )
    if not keys:
        ruling = ruling._replace(keys=_idle_keys(attempt))
    check = _check(ruling, good_idea=not refereed and attempt.grade == 1)
    toll = near_miss.price_for(state, check, action.price) * (not any(each.asks for each in won))
    stakes = " ".join(
        [
            _clauses(spent, "either way, {}."),
            _clauses(won or [_NO_NUMBERS], "if it works, {}."),
            _clauses(lost, "if it fails, {}."),
        ]
    )
    return Plan(
        sentence(action.what),
        lambda t: _settle(t, ruling, near_miss.roll(t, who, check, toll)),
        check,
        stakes.strip() + near_miss.stakes(toll),
        confirm=risky or any(each.costly and not (each.mild and action.lose) for each in lost),
        aim=min(ruling.keys, default=""),
    )


_NO_NUMBERS = Terms("it goes as you meant")


def _stakes(old_word: str, given: Iterable[str]) -> list[Stake]:
    stakes = [Stake(_OLD_WORDS.get(old_word, old_word))] * (old_word != "nothing")
    return sorted([*stakes, *map(Stake.read, given)], key=lambda each: _LAST.get(each.effect, 0))


def _terms(attempt: Try, stake: Stake, side: Side) -> Terms:
    return terms_of(attempt._replace(stake=stake, side=side))


def _once_each(won: Sequence[Terms]) -> list[Terms]:
    """Going through a door includes opening it."""
    return [
        each
        for place, each in enumerate(won)
        if not any(each.hurdles and set(each.keys) <= set(b.keys) for b in won[place + 1 :])
    ]


def _losses(attempt: Try, stakes: Sequence[Stake]) -> list[Terms]:
    """One that cannot apply here is left out. If none is left, failure costs time."""
    lost: dict[str, Terms] = {}
    for stake in stakes:
        with suppress(Refused):
            terms = _terms(attempt, stake, "lose")
            lost.setdefault(terms.text, terms)
    if not (stakes or attempt.action.failure == "time"):
        lost[""] = Terms("nothing comes of it")
    found = [*lost.values()] or [_terms(attempt, Stake("time"), "lose")]
    if attempt.state.hostiles(attempt.who.place) and not attempt.fighting:
        found.append(Terms("you are noticed", costly=True))
    return found


def _reopens(attempt: Try, won: Sequence[Terms]) -> bool:
    """Whether it is a second try at something. That takes another skill, and there is no third.

    In a fight there is no limit, if each try stakes a real loss as well as an action.
    """
    state, skill = attempt.state, attempt.action.skill
    keys = [f"improvised/{key}" for each in won for key in each.keys]
    hurdles = [hurdle for each in won for hurdle in each.hurdles]
    failed = [key for key in keys if state.mark(key) < 0]
    if failed and attempt.fighting and _BOLD & set(map(Stake.read, attempt.action.lose)):
        return True
    bolder = [_BOLDER] * (attempt.fighting and not attempt.as_released)
    if any(state.mark(key) == FAILED_TWICE for key in failed) or (failed and attempt.as_released):
        slower = (
            f"achieve {hurdle.thing.name}: {way.id} (their idea works, at that way's cost)"
            for hurdle in hurdles
            for way in hurdle.ways
            if not (way.task or way.price or way.needs)
        )
        message = "You have tried for that, and failed. Find another way."
        raise Refused("already-tried", message, [*bolder, *slower])
    if any(state.mark(f"{key}/by/{skill}") for key in failed):
        message = "You have tried that, and failed. Only a quite different approach could work."
        other = "the same stakes, if another skill truly serves"
        raise Refused("already-tried", message, [*bolder, *_without(won, failed), other])
    if done := [key for key in keys if state.mark(key) == state.day]:
        raise Refused("already-done", "That will not work twice in a day.", _without(won, done))
    listed_way = [improvised_odds.has_failed(state, attempt.who, h, skill) for h in hurdles]
    return not attempt.as_released and any([*failed, *listed_way, *(e.failed for e in won)])


def _without(won: Sequence[Terms], keys: Sequence[str]) -> list[str]:
    """A new idea may share one stake with an old try, and is then worth having without it."""
    barred = [e.text for e in won if any(f"improvised/{key}" in keys for key in e.keys)]
    return [f"the same, less the stake that {listed(barred)}"] * (len(barred) < len(won))


def _idle_keys(attempt: Try) -> list[str]:
    """A try that wins no number cannot be told from the last, so only pestering is stopped."""
    state, who, action = attempt.state, attempt.who, attempt.action
    target = in_sight(state, who, action.target)
    about = target.id if target else who.place
    if attempt.as_released:
        if state.mark(key := f"improvised/{about}/{action.skill}") < 0:
            raise Refused("already-tried", "You have tried for that, and failed. Find another way.")
        return [key]
    if not isinstance(target, Character) or target.hostile:
        return []
    key = f"improvised/{about}/{state.day}/{action.skill}"
    if state.mark(key) <= -PATIENCE:
        raise cannot(f"{the(target.name)} has heard enough of that today.", code="already-tried")
    return [key]


def _grade(ruling: FixedRuling) -> int:
    """As asked for, or the easiest that the stakes allow."""
    hurdles = (improvised_odds.easiest_grade(h) for each in ruling.won for h in each.hurdles)
    least = max([1, *hurdles, *(each.grade for each in ruling.won)])
    return max(ruling.attempt.grade, ruling.price.grade, least - ruling.price.sweetened)


def _check(ruling: FixedRuling, *, good_idea: bool) -> Check:
    attempt, won, cost, grade = ruling.attempt, ruling.won, ruling.price, _grade(ruling)
    state, who, skill = attempt.state, attempt.who, attempt.action.skill
    edge = state.mark(f"inspired/{who.id}") + cost.sweetened
    challenge = Challenge(task=skill, grade=grade, edge=edge)
    if attempt.as_released:
        check = improvised_odds.check_as_released(state, who, challenge, (won or [_NO_NUMBERS])[0])
    else:
        good_idea = (good_idea or cost.sweetened) and not ruling.reopens
        check = improvised_odds.check_for(state, who, challenge, won, good_idea=good_idea)
    if not check.chance:
        odds = improvised_odds.skill_odds(state, who)
        better = sorted(odds, key=lambda task: -odds[task][grade - 1])[:4]
        raise Refused("hopeless", f"You have no chance of that by {skill}.", better)
    return check


def _settle(t: Turn, ruling: FixedRuling, result: near_miss.Result) -> None:
    attempt, who, passed = ruling.attempt, ruling.attempt.who, result.passed
    outcome = [*ruling.spent, *(ruling.lost if passed is False else ruling.won)]
    if passed is not None:
        _record(t, ruling, passed)
    t.emit(
        Attempted(
            kind="improvised",
            who=who,
            what=in_sight(attempt.state, who, attempt.action.target),
            label=attempt.action.what,
            task=None if passed is None else attempt.action.skill,
            passed=passed,
            text=_clauses(outcome, "{}."),
            price=result.price,
            why=attempt.action.why * (passed is not None and _grade(ruling) == attempt.grade),
        )
    )
    credit = 0 if passed is False else ruling.price.favours
    if credit:
        improvisation_limits.charge(t, "favours", credit)
    for each in outcome:
        if not (t.game.ended or t.character(who.id).dead):
            each.run(t)
    if isinstance(other := attempt.target, Character) and not attempt.as_released:
        _turn_to(t, who, other)
    deals.strike(t, [each.deal for each in outcome if each.deal], credit)
    stayed = t.character(who.id).place == who.place
    if stayed and (passed is False or (passed and not t.character(who.id).hidden)):
        alert(t, who)
    if stayed or attempt.as_released:
        spend(t, who, "act")


def _turn_to(t: Turn, who: Character, other: Character) -> None:
    """Whoever it was aimed at is now the one being spoken to."""
    who, other = t.character(who.id), t.character(other.id)
    listening = other.standing and other.place == who.place and other.nature == "person"
    if listening and not (other.player or t.hostiles(who.place)):
        t.update(who, talking_to=other.id)


def _record(t: Turn, ruling: FixedRuling, passed: bool) -> None:
    attempt = ruling.attempt
    idle = not any(each.keys for each in ruling.won) and not attempt.as_released
    for key in ruling.keys:
        if idle:
            t.set_mark(key, t.mark(key) - (not passed))
            continue
        t.set_mark(key, t.day if passed else FAILED_TWICE if ruling.reopens else FAILED)
        if not (passed or attempt.as_released):
            t.set_mark(f"{key}/by/{attempt.action.skill}")
    if t.mark(f"inspired/{attempt.who.id}"):
        t.set_mark(f"inspired/{attempt.who.id}", 0)


def _clauses(stakes: Sequence[Terms], frame: str) -> str:
    texts = [each.text for each in stakes]
    involved = any(mark in text for text in texts for mark in (",", '"', " and "))
    return sentence(frame.format("; ".join(texts) if involved else listed(texts))) if texts else ""
