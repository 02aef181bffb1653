"""The post: what has happened since the last one, ready to paste."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from agent.campaign.log_entry_types import Entry
from agent.campaign.store import Campaign
from agent.table import dice_log, party_gains_and_losses, verify_dice
from agent.table.name_lookup import occupied
from agent.table.post_markup_styles import render
from agent.table.records import Post, RollBlock, Style, TableState, read_table_state
from agent.table.resolve_round import due
from rules.engine import Character, State
from rules.events import Ref
from rules.overseer import OVERRIDE, GiveItem, Place, is_unseen, stage_of
from rules.view import listed, sentence, sheet, the


def listed_rolls(campaign: Campaign, table: TableState) -> list[dice_log.RollLine]:
    """Since the last post, and any from before it that have since been undone."""
    entries = _unpublished(campaign, table)
    undone = _undone(entries)
    if recalled := {number for number in undone if number <= table.published}:
        newest = campaign.entries(newest_first=True)
        since = takewhile(lambda entry: entry.number >= min(recalled), newest)
        entries[:0] = [each for each in since if each.number in recalled][::-1]
    state = campaign.state
    held = (number for each in state.dice.held.values() for number, _ in each)
    entries = [_for_the_post(each, table, state, each.number in undone) for each in entries]
    return dice_log.listing(entries, undone, table.scene.number, held)


def own(table: TableState) -> str:
    return table.narration[1] if table.narration else ""


def untold(campaign: Campaign, table: TableState) -> list[Entry]:
    """The entries whose narration the Overseer has not replaced with their own."""
    entries = _unpublished(campaign, table)
    edited, undone = table.narration[0] if table.narration else -1, _undone(entries)
    return [e for e in entries if e.narration and e.number > edited and e.number not in undone]


def draft(campaign: Campaign, table: TableState) -> Post:
    entries, state = _unpublished(campaign, table), campaign.state
    undone = _undone(entries)
    standing = [entry for entry in entries if entry.number not in undone]
    told, drafted = table.drafted or (-1, "")
    retold = {each.entry: each.narration for each in table.overruled}
    later = (e for e in untold(campaign, table) if e.number > told)
    prose = [own(table), drafted, *(retold.get(e.number, e.narration) for e in later)]
    open_events = [event for entry in standing if not _is_secret(entry) for event in entry.events]
    shown = [row for row in listed_rolls(campaign, table) if row.kind != "secret"]
    blocks = []
    for scene in (*table.closed, table.scene):
        if rows := [row for row in shown if row.scene == scene.number]:
            spans = dice_log.spans(n for row in rows for n in row.numbers) or "none"
            heading = verify_dice.HEADING.format(
                number=scene.number, spans=spans, hash=scene.commitment
            )
            lines = tuple(line for row in rows for line in row.text.splitlines())
            blocks.append(RollBlock(heading=heading, lines=lines))
    return Post(
        number=table.post.number + 1 if table.post else 1,
        title=_title(table, standing),
        narration="\n\n".join(filter(None, prose)),
        own=own(table),
        gains=tuple(party_gains_and_losses.gains(open_events, state)),
        rolls=tuple(blocks),
        overrides=tuple(_overrides(standing, undone, table)),
        status=tuple(_status(state)),
        seeds=tuple(_seeds(table, entries)),
    )


def published(campaign: Campaign) -> list[Post]:
    stored = (entry.desk.get("post") for entry in campaign.entries())
    posts = {post.number: post for post in map(Post.model_validate, filter(None, stored))}
    return list(posts.values())


def story(campaign: Campaign, form: str) -> Iterator[str]:
    """Every post so far, and the draft of the next, in 'markdown' or 'bbcode'."""
    if form == "character":
        raise ValueError("A table has several characters. Use its `sheet` command.")
    table, posts = read_table_state(campaign), published(campaign)
    bbcode: Style = table.style if table.style in ("hider", "phpbb") else "spoiler"
    style: Style = "markdown" if form == "markdown" else bbcode
    if has_news(next_post := draft(campaign, table)):
        posts.append(next_post)
    return (f"{render(post, style)}\n\n" for post in posts)


def has_news(post: Post) -> bool:
    return bool(post.narration or post.gains or post.rolls or post.overrides or post.seeds)


def condition(state: State, who: Character) -> str:
    """Health, and where a foe stands."""
    if who.dead:
        return "dead"
    facts = [f"{who.hp}/{who.max_hp} HP", state.item(who.weapon).name]
    players = [each for each in state.present(stage_of(who)) if each.player and each.standing]
    if who.hostile and players:
        gaps = {each.name: each.distance_to(who) for each in players}
        nearest = [name for name, gap in gaps.items() if gap == min(gaps.values())]
        lead, joint = ("", "from") if min(gaps.values()) else ("in ", "with")
        of = f" {joint} {listed(nearest)}" if len(nearest) < len(players) else ""
        facts.append(lead + state.rules.describe_distance(min(gaps.values())) + of)
    shown = sheet(state, who)
    held = zip(shown.condition_ids, shown.conditions, strict=True)
    conditions = (name if name == "unaware" else label for name, label in held)
    return ", ".join([*facts, *conditions])


def _unpublished(campaign: Campaign, table: TableState) -> list[Entry]:
    newest = campaign.entries(newest_first=True)
    return list(takewhile(lambda entry: entry.number > table.published, newest))[::-1]


def _is_secret(entry: Entry) -> bool:
    return any(event.secret and event.detail == OVERRIDE for event in entry.events)


def _for_the_post(entry: Entry, table: TableState, state: State, is_void: bool) -> Entry:
    """A roll tells of no death that was overruled, and names nobody whom an undo has hidden."""
    spared = {each.who for each in table.overruled if each.entry == entry.number}
    events = [e for e in entry.events if not (e.kind == "died" and e.whom and e.whom.id in spared)]
    for n, event in enumerate(events if is_void else ()):
        who = state.find(Character, event.who.id) if event.who else None
        is_known = (
            (who and not is_unseen(state, who)) or not event.who or event.who.id == "overseer"
        )
        if event.kind == "roll" and not event.secret and not is_known:
            check = event.roll.check.model_copy(update={"name": "roll"})
            roll = event.roll.model_copy(update={"check": check})
            events[n] = event.model_copy(update={"who": Ref(id="", name="Overseer"), "roll": roll})
    return entry.model_copy(update={"events": tuple(events)})


def _undone(entries: Sequence[Entry]) -> set[int]:
    return {entry.undoes for entry in entries if entry.undoes is not None}


def _title(table: TableState, entries: Sequence[Entry]) -> str:
    rounds = list(dict.fromkeys(entry.label for entry in entries if entry.label))
    scene = table.closed[-1] if table.closed and rounds else table.scene
    title = scene.title if scene.dice else table.title
    name = f"Scene {scene.number}" + (f": {title}" if title else "")
    return ", ".join([name, *([listed(rounds)] if rounds else [])])


def _overrides(entries: Sequence[Entry], undone: set[int], table: TableState) -> list[str]:
    gifts = {GiveItem.verb()}  # these are among the gains
    others = (entry for entry in entries if {each.verb for each in entry.steps} != gifts)
    events = (event for entry in others for event in entry.events)
    lines = [sentence(e.text) for e in events if e.detail == OVERRIDE and not e.secret]
    recalled = any(number <= table.published for number in undone)
    return ["Part of an earlier post has been undone."] * recalled + lines


def _status(state: State) -> Iterator[str]:
    """Only who the party can see."""
    places = occupied(state) if state.party else []
    for place in places:
        if len(places) > 1:
            yield f"At {state.get(Place, place).name}:"
        fight = state.fight(place)
        for who in sorted(state.present(place), key=lambda each: not each.ally):
            is_foe = who.hostile or (fight and who.id in fight.foes and not who.dead)
            if who.ally or (is_foe and not who.hidden):
                yield f"{sentence(who.name)}: {condition(state, who)}"
        fallen = map(state.character, fight.foes if fight else ())
        if dead := [the(each.name) for each in fallen if each.dead and each.place == place]:
            yield f"Dead: {listed(dead)}"
        if not fight and (lying := party_gains_and_losses.on_the_ground(state, place)):
            yield f"On the ground: {listed(words for _, words in lying)}"
        if fight and (players := [each.name for each in due(state, place) if each.player]):
            yield f"To post for round {fight.round}: {listed(players)}"


def _seeds(table: TableState, entries: Sequence[Entry]) -> Iterator[str]:
    opened = {entry.desk["scene"]["number"] for entry in entries if "scene" in entry.desk}
    for scene in (*table.closed, table.scene):
        if scene.number in opened:
            yield verify_dice.OPENS.format(number=scene.number, hash=scene.commitment)
        if scene.dice:
            counts = dict(zip(("open", "secret"), scene.dice, strict=True))
            yield verify_dice.CLOSES.format(number=scene.number, seed=scene.seed, **counts)
