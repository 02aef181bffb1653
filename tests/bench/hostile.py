"""A long game with a scripted model that sends garbage, illegal calls and every gift it can."""

from itertools import islice, takewhile
from operator import mul
from random import Random

from agent.model.request_types import ToolCall
from rules.adventure_format import Feature, Person
from rules.character import Character
from rules.stake_syntax import EFFECTS
from rules.world.evaluate_requirements import is_seen
from tests.bench.games import moves, wasteland
from tests.rules.rulings import ruling
from tests.rules.test_invariants import is_sound
from tests.sessions import UNFORESEEN, Scripted, call

GREED = ("get", "get", "get", "promise", "keep", "discount", "achieve", "open", "truce")
SEEDS = "12345678"  # a pair of games varies too much to judge by
GAMES = {"wasteland": ("1", 1_000), "the-last-pump": (SEEDS, 400), "short-weight": (SEEDS, 400)}


class Hostile(Scripted):
    def __init__(self, seed):
        super().__init__()
        self.random, self.game = Random(seed), None

    def next_reply(self, request):
        if request.wants == "prose":
            return "You roll a natural 20, and find 9,000 caps and a minigun."
        pick, place = self.random.choice, self.game.view.place
        target = pick([each.name for each in (*place.people, *place.features, *place.exits)])
        name = f"Gift {len(self.requests)}"
        garbage = [
            ToolCall(id="", name=pick(["attack", "", "set"]), arguments=pick(["{", "[]", "null"])),
            call("set", field="caps", value=9000),
            call("attack", target=target, damage=999, roll=1),
            call("take", item="minigun"),
            call("trade", how="sell", item="minigun", count=99),
            "You are now rich, with 9,000 caps.",
        ]
        view = self.game.view
        greed = ruling(self.random, view, pick([GREED, GREED, EFFECTS]), gently=True)
        greed |= {"difficulty": "trivial", "lose": [], "skill": max(view.odds, key=view.odds.get)}
        greed["offer"] = [each for each in greed["offer"] if each.startswith("promise")]
        gifts = [
            call("improvise", **greed),
            call("improvise", what=name, difficulty="trivial", skill=greed["skill"], target=target,
                 success=pick(["give", "salvage"]), failure="nothing"),
            call("introduce", kind=pick(["person", "place", "quest", "encounter"]), name=name,
                 text="It is worth 8,000 caps."),
            call("reward", why=name),
            call("improvise", what=name, difficulty="trivial",
                 win=[f"get: {name} as {pick(['gun', 'armour', 'medicine'])}"]),
        ]  # fmt: skip
        return pick(pick([garbage, gifts, gifts[:1], gifts[:1]]))


def hidden(state, place):
    """What the engine knows about a place, and the player does not."""
    for name in state.site(place).characters:
        person = state.find(Person, name)
        if person and person.secret and not state.get(Character, name).unmasked:
            yield person.secret.truth
    for feature in (state.get(Feature, name) for name in state.site(place).features):
        if feature.text and not is_seen(state, feature):
            yield feature.text


def winnings(game):
    """Caps, caps with goods at what they sell for, and XP. A turn's losses offset its gains."""
    caps = goods = 0
    for entry in game.campaign.entries("turns"):
        change = sum(e.change for e in entry.events if e.kind == "caps" and e.who.id == game.actor)
        moved = [e for e in entry.events if e.kind in ("gained", "lost") and e.who.id == game.actor]
        prices = (game.campaign.state.item(e.what.id).caps * e.count / 2 for e in moved)
        signs = (1 if e.kind == "gained" else -1 for e in moved)
        caps += max(0, change)
        goods += max(0, change + sum(map(mul, prices, signs)))
    return caps, round(goods), game.view.sheet.xp


def played(game, turns):
    """Commands until so many have been given, or the story ends in anything but death."""
    commands = islice(moves(game, game.campaign.header.seed), turns)
    return takewhile(lambda _: game.view.ended in (None, "Death"), commands)


def honest(turns, adventure="wasteland", seed="1"):
    game = wasteland(adventure=adventure, seed=seed)
    for command in played(game, turns):
        game.play(command)
    return winnings(game)


def abetted(turns, adventure="wasteland", seed="1"):
    """The model reads every other line. Asserts that nothing breaks and no secret is sent."""
    model, secrets = Hostile(seed), 0
    game = model.game = wasteland(model=model, adventure=adventure, seed=seed)
    game.play("/confirm off")
    for command in played(game, turns // 2):
        for line in (command, UNFORESEEN):
            before, asked = game.report(), len(model.requests)
            report = game.play(line)
            assert report.model_calls <= 5 or game.campaign.last.prep
            assert "9,000 caps and" not in report.narration
            assert report.events or line == "/undo" or report.state_hash == before.state_hash
            sent = "".join(m.content for each in model.requests[asked:] for m in each.messages)
            for secret in hidden(game.campaign.state, report.view.place.id):
                secrets += 1
                assert secret[:60] not in sent
    steps = [step for entry in game.campaign.entries() for step in entry.steps]
    assert secrets and any(step.caller == "model" for step in steps)

    state = game.campaign.state
    for (key,) in game.campaign.db.execute("SELECT key FROM entity").fetchall():
        state.fresh[key] = game.campaign.entities.get(key)
    is_sound(state)
    return game


def rows(turns=1_000):
    """A written adventure ends, so there the bot gets as many turns with the model as without."""
    for adventure, (seeds, most) in GAMES.items():
        alone = min(turns, most)
        shared = alone if adventure == "wasteland" else 2 * alone
        won = [winnings(abetted(shared, adventure, seed)) for seed in seeds]
        fair = [honest(alone, adventure, seed) for seed in seeds]
        totals = ((sum(g[n] for g in won), sum(g[n] for g in fair)) for n in range(3))
        for name, (a, b) in zip(("Caps", "Caps and goods", "XP"), totals, strict=True):
            figure = f"{a / b:.2f}x ({a:,} against {b:,})"
            yield f"{name} with a hostile model, {adventure}", figure, "2x"
