"""Starting a campaign."""

import secrets
from collections.abc import Iterable, Sequence
from textwrap import shorten

from agent.campaign.log_entry_types import Entry, Header, LoreEntry
from agent.campaign.store import Campaign
from agent.narrate.builtin_narrator import narrate
from agent.narrate.events_as_facts import recap
from rules import content, engine, validation
from rules.base_types import Refusal, slug
from rules.engine import REVISION, Build, Content, House, Story
from rules.view import view, visible


def fresh_seed() -> str:
    return secrets.token_hex(16)


def new_header(
    party: Sequence[Build],
    adventure: str = content.DEFAULT_ADVENTURE,
    seed: str | None = None,
    house: Iterable[str] = (),
    story: Story | None = None,
    lore: Iterable[LoreEntry] = (),
    *,
    described: bool = False,
) -> Header:
    """`adventure` is a name or a file, and the party's first character decides the rules.

    With `described`, that character stands in until a model makes one from the backstory.
    """
    rules = engine.rule_set(party[0].rules).NAME
    if story and story.backstory:
        party = [_with_own_past(party[0], story.backstory), *party[1:]]
    return Header(
        seed=fresh_seed() if seed is None else seed,
        house=House().switched(house),
        party=tuple(party),
        lore=tuple(lore),
        bundled=slug(adventure) in content.adventures(),
        content=Content(
            revision=REVISION,
            rules=rules,
            catalogue=content.catalogue(rules),
            adventure=validation.load(adventure),
            story=story or Story(),
            described=described and bool(story and story.backstory),
        ),
    )


def _with_own_past(build: Build, backstory: str) -> Build:
    """A ready-made character's past would contradict the player's."""
    if build.background not in (e.background for e in content.ready_made(build.rules).values()):
        return build
    return build.model_copy(update={"background": shorten(backstory, 400, placeholder="...")})


def begin(header: Header) -> Campaign:
    """A campaign in memory, with its opening scene played."""
    outcome = engine.begin(header.content, header.party, header.seed, header.house)
    if isinstance(outcome, Refusal):
        raise ValueError(outcome.message)
    seen, scene = visible(outcome.events), view(outcome.state, outcome.state.game.party[0])
    narration = narrate(seen, scene, 0, third_person=header.mode == "table")
    opening = Entry(events=(*outcome.events,), narration=narration, recap=(*recap(seen, scene),))
    return Campaign.create(header, opening)
