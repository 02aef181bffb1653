"""Which campaign to play: one to continue, or a new one from the flags and a few questions."""

import sys
from dataclasses import dataclass, field

from agent.campaign import lore, saved_campaigns
from agent.campaign.store import Campaign
from agent.solo import new_campaign
from agent.solo.character_creation import OWN_STORY
from rules import content, engine
from rules.engine import LONGEST_WISH, Build, House, Story


@dataclass(frozen=True)
class StartOptions:
    campaign: str | None = None
    rules: str | None = None
    adventure: str | None = None
    character: str | None = None
    seed: str | None = None
    house: list[str] = field(default_factory=list)
    story: dict[str, str] = field(default_factory=dict)
    lore: list[str] = field(default_factory=list)  # files

    @property
    def new_game(self) -> bool:
        given = (self.rules, self.adventure, self.character, self.seed, *self.house)
        return any((*given, *self.story.values(), *self.lore))


def start(chosen: StartOptions, *, asking: bool, with_model: bool) -> Campaign:
    rules = engine.rule_set(chosen.rules).NAME if chosen.rules else None
    house = House().switched(chosen.house)
    for topic, text in chosen.story.items():
        if len(text) > LONGEST_WISH:
            raise ValueError(f"Keep --{topic} to {LONGEST_WISH} characters.")
    if chosen.campaign is not None and saved_campaigns.exists(chosen.campaign):
        return _resume(chosen.campaign, rules, warn=chosen.new_game)
    world = lore.read(chosen.lore)
    seed = new_campaign.fresh_seed() if chosen.seed is None else chosen.seed.strip()
    build = named_character(chosen.character, rules) if chosen.character else None
    adventure, story = chosen.adventure, dict(chosen.story)
    if asking:
        from agent.ui.terminal import new_game_menus as menus

        if not (chosen.campaign or chosen.new_game) and (name := menus.continued()):
            return saved_campaigns.load(name)
        if not adventure and story.get("goal", "").strip():
            adventure = OWN_STORY
        elif not adventure:
            adventure, story["goal"] = menus.adventure_or_goal(LONGEST_WISH)
        if not build:
            rules, may_describe = rules or menus.rules(), with_model and adventure == OWN_STORY
            build = menus.character(rules, seed, house, may_describe=may_describe)
        if not (build or story.get("backstory")):
            story["backstory"] = menus.description(LONGEST_WISH)
        if not any(chosen.story.values()) and (with_model or adventure == OWN_STORY):
            story |= menus.background(LONGEST_WISH, answered=story)
    described = not build and adventure == OWN_STORY
    build = build or next(iter(content.ready_made(rules or content.DEFAULT_RULES).values()))
    header = new_campaign.new_header(
        [build],
        adventure or content.DEFAULT_ADVENTURE,
        seed,
        chosen.house,
        Story.model_validate({name: " ".join(text.split()) for name, text in story.items()}),
        world,
        described=described,
    )
    if world:
        print(lore.summary(world), file=sys.stderr)
    return saved_campaigns.keep(
        new_campaign.begin(header), chosen.campaign or saved_campaigns.unused_name(build.name)
    )


def _resume(name: str, rules: str | None, *, warn: bool) -> Campaign:
    campaign = saved_campaigns.load(name)
    if rules not in (None, played := campaign.header.content.rules):
        campaign.close()
        raise ValueError(f"Campaign {name} is played under the {played} rules. Leave out --rules.")
    if warn:
        print(f"Going on with {campaign.name}, as it was first set up.", file=sys.stderr)
    return campaign


def named_character(name: str, rules: str | None) -> Build:
    build = content.character(name, rules or content.DEFAULT_RULES)
    if rules not in (None, build.rules):
        raise ValueError(f"{build.name} is made for the {build.rules} rules, not {rules}.")
    return build
