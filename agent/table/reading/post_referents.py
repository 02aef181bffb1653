"""Whom and what a post means by "him", "the wounded raider" or "her blade"; and any doubt."""

from agent.table.deeds_to_orders import VAGUE
from agent.table.reading.post_word_tagging import Token, joined, shows, tag_of
from rules.engine import Character, State
from rules.overseer import enemies
from rules.view import the

_GENDERS = {"his": "he", "him": "he", "her": "she", "my": "i"}


class Referents:
    def __init__(self, state: State, who: Character, pronoun: str | None) -> None:
        self.state, self.who, self.pronoun = state, who, pronoun
        self.seen: list[Token] = []  # the latest first

    def note(self, tokens: list[Token], *, gear: bool = True) -> None:
        self.seen[:0] = [t for t in tokens[::-1] if t.key in ("FOE", "PAL") or (gear and t.ids)]

    def foe(self, said: list[Token]) -> tuple[str, str]:
        standing = enemies(self.state, self.who)
        named, earlier = ([t for t in each if t.key == "FOE"] for each in (said, self.seen))
        if not named and len(said) < 5 and (pals := [t for t in said[1:3] if t.key == "PAL"]):
            return pals[0].ids[0], ""
        ids = (named or earlier or [Token("")])[0].ids
        people = [c for c in standing if c.id in ids] or [*map(self.state.character, ids)]
        if not (people := people or standing):
            return "", ""
        gear = [e for t in said if "with the" in joined(said) for e in t.ids]
        armed = [c for c in (people if named else standing) if c.weapon in gear]
        people = armed or [c for c in people if c.hp < c.max_hp and shows("hurt", said)] or people
        is_vague = not (named or armed) and len({t.ids for t in earlier[:3]}) > 1 and standing[1:]
        if (not people[1:] or shows("near", said)) and not is_vague:
            return people[0].id, ""
        who = next((c for t in earlier for c in people if t.ids == (c.id,)), people[0])
        return who.id, f"{VAGUE}, so it is {the(who.name)}."

    def patient(self, said: list[Token]) -> tuple[str, str]:
        if named := next((t for t in said if t.key in ("PAL", "FOE") and t.ids), None):
            return named.ids[0], ""
        pal = next((each.ids[0] for each in self.seen if each.key == "PAL"), "")
        whose = next((_GENDERS[t.word] for t in reversed(said) if t.word in _GENDERS), None)
        if shows("self", said) or whose == "i":
            return "", ""
        is_anothers = bool(whose and self.pronoun and whose != self.pronoun)
        is_sure = is_anothers if pal else not is_anothers and self.who.hp < self.who.max_hp
        return pal, "" if is_sure else "It is not clear who is being treated."

    def gear(self, tag: str, said: list[Token]) -> tuple[str, str]:
        """What they carry of a kind, or else of any weapon, by these words or earlier ones."""
        tags, who = (tag,) if tag else ("GUN", "MELEE", "BOMB"), self.who
        carried = dict.fromkeys([who.weapon, *(each.item for each in who.pack)])
        fitting = [each for each in carried if tag_of(self.state.item(each)) in tags]
        for before, token in zip([Token(""), *said], said, strict=False):
            is_own = token.key in tags and token.ids and before.key not in ("s", "the")
            if is_own and not {*token.ids} & {*fitting}:
                instead = [*fitting, "dressing" * (tag == "AID")][0]
                return instead, f"{who.name} has no {token.word}."
        found = next((e for t in (*said, *self.seen) for e in fitting if e in t.ids), "")
        if found or who.weapon in fitting or not tag:
            return found, ""
        if tag == "AID":
            fitting = [e for e in fitting if bool(self.state.item(e).task) != shows("needle", said)]
            return [*fitting, "dressing"][0], "It does not say with what." * bool(fitting[1:])
        return [*fitting, ""][0], "It does not say with what."
