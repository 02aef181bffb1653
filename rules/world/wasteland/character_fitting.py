"""Making the character the player's own, before their first story begins."""

from rules.action_draft import Plan, Turn
from rules.actions import FitCharacter
from rules.base_types import Refused
from rules.character import Build, Character
from rules.state import State
from rules.world import story_gear
from rules.world.add_entities import equipped
from rules.world.inventory import BARE_HANDS, some, without
from rules.world.wasteland.chapter_start_and_end import storyline


def plan_fit_character(state: State, who: Character, action: FitCharacter) -> Plan:
    if storyline(state).written:
        raise Refused("not-due", "The character has been played already.")
    sheet: dict[str, object] = {"name": action.name}
    if (action.stats, action.skills) != (who.stats, who.skills):
        build = Build(
            rules=state.rules.NAME, **action.model_dump(include={"name", "stats", "skills"})
        )
        if not action.skills.keys() & state.rules.CREATION.weapons:
            build = build.model_copy(update={"weapon": BARE_HANDS})
        new = equipped(state, who.id, build)
        kept = ("stats", "skills", "hp", "max_hp", "pack", "weapon", "armour")
        sheet |= {field: getattr(new, field) for field in kept}

    def run(t: Turn) -> None:
        fitted = t.update(who, **sheet)
        if action.wears and (worn := fitted.armour):
            fitted = t.update(fitted, pack=without(fitted.pack, *some(fitted.pack, worn, 1)))
            story_gear.give(t, fitted, action.wears, t.item(worn))
        for each in action.belongings:
            armed = each.weapon != "no" and story_gear.numbers(t, fitted, each.weapon, 1)
            story_gear.give(t, fitted, each.name, armed or None)

    return Plan(action.name, run)
