"""Starting a table, and the seed of each of its scenes."""

import hmac
from collections.abc import Iterable

from agent.campaign.log_entry_types import Entry, Header
from agent.campaign.store import Campaign
from agent.solo.new_campaign import fresh_seed
from agent.table.records import DiceScene, TableState
from rules import content, engine, validation
from rules.base_types import Refusal, slug
from rules.engine import REVISION, Content, House
from rules.overseer import BLANK, Reseed, apply


def new_header(
    rules: str = content.DEFAULT_RULES,
    adventure: str | None = None,
    seed: str | None = None,
    house: Iterable[str] = (),
) -> Header:
    """`adventure` is a name or a file. With none, the Overseer sets up a blank stage."""
    rules = engine.rule_set(rules).NAME
    tale = BLANK if slug(adventure or BLANK.id) == BLANK.id else validation.load(str(adventure))
    return Header(
        mode="table",
        seed=fresh_seed() if seed is None else seed,
        house=House().switched(house),
        party=(),
        bundled=slug(adventure or "") in content.adventures(),
        content=Content(
            rules=rules, catalogue=content.catalogue(rules), adventure=tale, revision=REVISION
        ),
    )


def begin(header: Header, *, repeatable: bool = False) -> Campaign:
    """A table in memory, with no party. If `repeatable`, later seeds follow from the header's."""
    scene = DiceScene(number=1, seed=scene_seed(header, 1))
    outcome = engine.begin(header.content, (), scene.seed, header.house)
    opened = (
        outcome if isinstance(outcome, Refusal) else apply(outcome.state, Reseed(seed=scene.seed))
    )
    assert not isinstance(outcome, Refusal) and not isinstance(opened, Refusal)
    return Campaign.create(
        header,
        Entry(
            events=(*outcome.events, *opened.events),
            narration=header.content.adventure.opening,
            desk=TableState(scene=scene, repeatable=repeatable).changes(None),
        ),
    )


def scene_seed(header: Header, number: int) -> str:
    """Revealing one of these gives away neither the campaign's seed nor another scene's."""
    return hmac.digest(header.seed.encode(), f"scene:{number}".encode(), "sha256")[:16].hex()
