"""What a new game can be made of, the character being made, and starting it."""

from collections import Counter
from contextlib import closing
from functools import cache
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from agent.campaign import lore, saved_campaigns
from agent.solo import character_creation, new_campaign
from agent.ui.house_rule_descriptions import HOUSE_RULES
from agent.ui.resume_or_start_campaign import named_character
from agent.ui.web.routes.request_bodies import RequestBody, Words, bundled, ready_made
from agent.ui.web.running_games import Open
from agent.ui.web.story_json import Json
from agent.ui.web.uploaded_files import Uploads
from rules import content, engine
from rules.engine import SWITCHES, Build, House, Origin, Story

router = APIRouter()
Score = Annotated[int, Field(ge=0, le=99)]


class TypedCharacter(RequestBody):
    """A character as far as it has been filled in."""

    rules: str
    house: list[str] = []
    dice: Words = ""  # the seed of any rolled stats
    name: Words = ""
    background: Words = ""
    origin: Origin = "wasteland"
    stats: dict[str, Score] = {}
    skills: dict[str, Score] = {}

    def build(self) -> Build:
        rules = engine.rule_set(self.rules)
        first = character_creation.first_stats(rules, self.dice)
        return Build(
            rules=rules.NAME,
            name=self.name or character_creation.NAMELESS,
            stats={stat: self.stats.get(stat, score) for stat, score in first.items()},
            **self.model_dump(include={"background", "origin", "skills"}),
        )

    def problems(self) -> list[str]:
        rules, build, house = engine.rule_set(self.rules), self.build(), self.switches()
        problems = character_creation.stat_problems(rules, build, self.dice, house)
        picked, picks = Counter(build.skills.values()), character_creation.skill_picks(rules, build)
        for value in picks | picked:
            if (wanted := picks.get(value, 0)) != picked[value]:
                problems.append(f"Pick {wanted} skills at {value}. You have {picked[value]}.")
        return problems or rules.problems(build, house)

    def fitted_to_rolls(self) -> "TypedCharacter":
        """If the dice have changed, the best roll goes to the stat that had the best before."""
        rules = engine.rule_set(self.rules)
        if rules.CREATION.points:
            return self
        rolled, arranged = character_creation.first_stats(rules, self.dice), self.build().stats
        if not character_creation.stats_are_fixed(rules, self.switches()):
            ranked = sorted(arranged, key=arranged.__getitem__)
            rolled = dict(zip(ranked, sorted(rolled.values()), strict=True))
        return self.model_copy(update={"stats": rolled})

    def switches(self) -> House:
        return House().switched(self.house)


class NewGame(TypedCharacter):
    adventure: str = ""
    adventure_upload: str = ""
    ready_made: str = ""  # this or an upload takes the place of a typed character
    described: bool = False  # the ready-made one stands in, until a model has read the backstory
    character_upload: str = ""
    lore_uploads: list[str] = []
    campaign: Words = ""
    seed: Words = ""
    story: dict[str, Words] = {}


@router.get("/choices")
@cache
def choices() -> Json:
    tales = {name: content.adventure(name) for name in content.adventures()}
    return {
        "adventures": [
            {"id": name, "title": tale.title, "blurb": tale.blurb} for name, tale in tales.items()
        ],
        "rules": [
            {
                "id": name,
                "title": rules.TITLE,
                "blurb": rules.BLURB,
                "characters": [
                    {
                        "id": key,
                        "title": build.name,
                        "blurb": character_creation.introduction(build),
                    }
                    for key, build in content.ready_made(name).items()
                ],
                "foes": list(content.catalogue(name).foes),
            }
            for name, rules in engine.RULE_SETS.items()
        ],
        "house": SWITCHES,
        "house_rules": {name: rule._asdict() for name, rule in HOUSE_RULES.items()},
        "described": character_creation.DESCRIBED,
        "goals": character_creation.EXAMPLE_GOALS,
        "questions": character_creation.STORY_QUESTIONS,
    }


@router.post("/character")
def preview(typed: TypedCharacter) -> Json:
    typed = typed.fitted_to_rolls()
    rules, build, house = engine.rule_set(typed.rules), typed.build(), typed.switches()
    terms = rules.CREATION
    return {
        "points": terms.points,
        "lowest": terms.lowest,
        "highest": terms.highest,
        "fixed": character_creation.stats_are_fixed(rules, house),
        "stats": build.stats,
        "barred": character_creation.barred_skills(rules, build),
        "picks": list(character_creation.skill_picks(rules, build).items()),
        "figures": character_creation.figures(rules, build, house),
        "problems": typed.problems(),
        "warning": character_creation.warning(rules, build),
    }


@router.post("/campaigns", status_code=201)
def start(new: NewGame, games: Open) -> Json:
    uploads, story = games.uploads, Story.model_validate(new.story)
    with uploads.named_as_sent():
        build = _character(new, uploads)
        chosen = new.adventure_upload
        adventure = str(uploads.path(chosen)) if chosen else bundled(new.adventure)
        world = lore.read(map(uploads.path, new.lore_uploads))
        header = new_campaign.new_header(
            [build], adventure, new.seed or None, new.house, story, world, described=new.described
        )
    name = new.campaign or saved_campaigns.unused_name(build.name)
    with closing(saved_campaigns.keep(new_campaign.begin(header), name)) as campaign:
        return {"name": campaign.name}


def _character(new: NewGame, uploads: Uploads) -> Build:
    if new.character_upload:
        path = uploads.path(new.character_upload)
        return named_character(str(path), engine.rule_set(new.rules).NAME)
    if new.ready_made:
        return ready_made(new.ready_made, new.rules)
    if problems := new.problems():
        raise ValueError(" ".join(problems))
    return new.build()
