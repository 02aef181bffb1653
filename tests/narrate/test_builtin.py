import re
from typing import get_args

import pytest

from agent.language import inflection
from agent.narrate.builtin_narrator import narrate, read_aloud
from agent.narrate.events_as_facts import facts
from agent.narrate.phrase_picker import Voice, banks
from agent.narrate.rolls_and_changes import changes
from rules.events import BaseEvent, Event, Ref
from tests.narrate.scenes import scene
from tests.narrate.turns import GAMES, played

JUNO, MARA = Ref(id="juno", name="Juno"), Ref(id="mara", name="Mara Voss")
SLIPS = re.compile(
    r"[{}\[\]<>|]|  |\b(the|a) (the|a)\b|\b[Yy]ou (is|has|was)\b|you's|[a-z]\. [a-z]"
)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("third_person", [False, True])
def test_every_turn_of_a_game_is_told_in_clean_prose(game, third_person):
    for n, (events, view) in enumerate(played(*game)):
        prose = narrate(events, view, n, third_person)
        assert prose
        assert not SLIPS.search(prose), prose
        assert all(
            e.text.strip() in prose for e in events[: read_aloud(events)] if e.kind == "said"
        )


def test_every_phrase_can_be_filled_in():
    events, view = scene("greeted")
    voice = Voice(view, 0, third_person=False)
    for phrase in (phrase for bank in banks().values() for phrase in bank):
        slots = dict.fromkeys(set(re.findall(r"\{(\w+)\}", phrase)) - {"who", "whom"}, "thing")
        voice.say(phrase, events[0], **slots)
    assert not re.search(r"[{}\[\]]", voice.text)


def test_the_same_variety_repeats_and_the_next_differs():
    events, view = scene("miss-and-hurt")
    tellings = [narrate(events, view, n) for n in range(6)]
    assert tellings[0] == narrate(events, view, 0)
    assert len(set(tellings)) == 6


def test_the_third_person_names_the_player():
    events, view = scene("miss-and-hurt")
    for n in range(8):
        prose = narrate(events, view, n, third_person=True)
        assert prose.startswith("Juno ")
        assert not re.search(r"\byour?\b", prose, re.IGNORECASE)


def test_a_first_arrival_introduces_who_is_there_and_is_read_aloud():
    events, view = scene("arrived")
    prose = narrate(events, view, 0)
    assert view.place.text in prose
    assert "Sergeant Holt" in prose
    assert events[read_aloud(events) - 1].kind == "arrived"


def test_a_fight_has_nothing_to_read_aloud():
    assert read_aloud(scene("kill")[0]) == 0


def one_of_each_kind():
    """Every kind of event, with each value of its detail."""
    shared = {"who": JUNO, "whom": MARA, "what": Ref(id="x", name="knife"), "text": "So."}
    for event in get_args(get_args(Event)[0]):
        fields = {field.alias: field.annotation for field in event.model_fields.values()}
        numbers = {name: 2 for name in ("amount", "left") if name in fields}
        details = get_args(fields["detail"]) or ["found"] if "detail" in fields else [None]
        for kind in set(get_args(event.model_fields["kind"].annotation)) - {"roll"}:
            for detail in details:
                yield event(kind=kind, **shared, **numbers, **{"detail": detail} if detail else {})


def test_no_kind_of_event_breaks_the_narrator_or_the_notes():
    view = scene("greeted")[1]
    for event in one_of_each_kind():
        lines = [narrate([event], view, 0), *changes([event], view), *facts([event], view)]
        assert not SLIPS.search(" ".join(lines)), event


def test_an_unknown_kind_falls_back_on_its_text():
    event = BaseEvent(kind="eclipsed", text="The sun goes out.")
    assert narrate([event], scene("greeted")[1], 0) == "The sun goes out."


@pytest.mark.parametrize(
    ("name", "n", "expected"),
    [
        ("knife", 2, "two knives"),
        ("nails", 1, "some nails"),
        ("scrap metal", 3, "three lots of scrap metal"),
        ("parcel of offal", 2, "two parcels of offal"),
        ("ironwood club", 1, "an ironwood club"),
        ("Molotov cocktail", 1, "a Molotov cocktail"),
        ("Old Grudge", 1, "Old Grudge"),
    ],
)
def test_things_are_counted_in_english(name, n, expected):
    assert inflection.counted(name, n) == expected
