"""Bots playing an adventure through the real engine, and what came of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, Literal, NamedTuple

from agent.authoring.playtest_bots import BOTS
from agent.graph import chapter_writing_graph
from agent.graph.chapter_model_requests import Writer
from agent.model.settings import Settings
from rules import content, engine, story
from rules.base_types import Refusal
from rules.content import Adventure
from rules.engine import REVISION, Build, Content, House, State, Story
from rules.story import History
from rules.validation import coverage
from rules.view import view

MAX_TURNS = 1500
ENDLESS_TURNS = 200
Result = Literal["ending", "death", "dead end", "stalled", "played on", "refused", "crash"]
FAULTS = ("dead end", "refused", "crash")


class Trial(NamedTuple):
    """One game to play. The same trial always goes the same way."""

    seed: int
    build: Build
    bot: str = "sensible"
    goal: str = ""  # in an endless adventure, the game ends with this story's epilogue


class BotGame(NamedTuple):
    trial: Trial
    result: Result
    detail: str  # the ending, or where and how it stopped
    turns: int
    best_skill: int
    seen: frozenset[str]


def trials(builds: Sequence[Build], games: int, bot: str, seed: int, goal: str = "") -> list[Trial]:
    return [Trial(n, builds[n % len(builds)], bot, goal) for n in range(seed, seed + games)]


def play_all(adventure: Adventure, games: Sequence[Trial], jobs: int = 1) -> Iterator[BotGame]:
    if jobs == 1:
        yield from map(partial(play, adventure), games)
        return
    with ProcessPoolExecutor(jobs) as pool:
        yield from pool.map(partial(play, adventure), games, chunksize=4)


def play(adventure: Adventure, trial: Trial) -> BotGame:
    rules = trial.build.rules
    pack = Content(
        rules=rules,
        catalogue=content.catalogue(rules),
        adventure=adventure,
        story=Story(goal=trial.goal),
        revision=REVISION,
    )
    begun = engine.begin(pack, [trial.build], str(trial.seed), House())
    if isinstance(begun, Refusal):
        raise ValueError(f"{trial.build.name}: {begun.message}")
    state, bot = begun.state, BOTS[trial.bot](str(trial.seed))
    me, turns, last = state.game.party[0], 0, "the opening"
    stop: tuple[Result, str] | None = None
    try:
        most = ENDLESS_TURNS if adventure.endless and not trial.goal else MAX_TURNS
        while not state.game.ended and turns < most:
            if due := story.due(state):
                won = due == "epilogue" and story.won(History(state))
                written = chapter_writing_graph.run(Writer(History(state), Settings(), None))
                state = written["draft"].state
                assert "proof" not in written["faults"], written["faults"]["proof"]
                if due == "epilogue" and trial.goal:
                    stop = "ending", "Won" if won else "Not won"
                    break
            seen = view(state, me)
            if not seen.options or not (option := bot.choose(seen)):
                break
            turns, last = turns + 1, option.command
            outcome = engine.decide(state, me, option.action)
            if isinstance(outcome, Refusal):
                stop = "refused", f"{last}: {outcome.message}"
                break
            state = outcome.state
    except Exception as error:  # finding these is the point
        stop = "crash", f"{error!r} at or after {last}"
    result, detail = stop or _result(state, me, trial)
    best = max(state.character(me).skills.values(), default=0)
    found = frozenset(name for name, was_seen in coverage(adventure, state) if was_seen)
    return BotGame(trial, result, detail, turns, best, found)


def summary(adventure: Adventure, games: Sequence[BotGame]) -> dict[str, Any]:
    """The report, as plain data."""
    endings = Counter(game.detail for game in games if game.result == "ending")
    characters = {}
    for name in dict.fromkeys(game.trial.build.name for game in games):
        own = [game for game in games if game.trial.build.name == name]
        deaths = Counter(game.detail for game in own if game.result == "death")
        characters[name] = {
            "games": len(own),
            "deaths": deaths.total(),
            "died_at": dict(deaths.most_common()),
            "best_skill": max(game.best_skill for game in own),
        }
    seen = frozenset[str]().union(*(game.seen for game in games))
    return {
        "rules": games[0].trial.build.rules,
        "games": len(games),
        "turns": sum(game.turns for game in games),
        "results": dict(Counter(game.result for game in games)),
        "endings": {each.name: 0 for each in adventure.endings.values()} | endings,
        "characters": characters,
        "problems": [
            {"result": game.result, "detail": game.detail, "seed": game.trial.seed}
            for game in games
            if game.result in (*FAULTS, "stalled")
        ],
        "never_seen": [name for name, _ in coverage(adventure, None) if name not in seen],
    }


def _result(state: State, me: str, trial: Trial) -> tuple[Result, str]:
    who = state.character(me)
    if who.dead:
        return "death", str(who.place)
    if state.game.ended:
        return "ending", state.game.ended
    if not view(state, me).options:
        return "dead end", f"nothing to do at {who.place}"
    if state.content.adventure.endless and not trial.goal:
        return "played on", ""
    return "stalled", f"gave up at {who.place}"
