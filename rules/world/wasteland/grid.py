"""The map: an endless grid whose roads follow from the seed alone."""

from collections import deque
from functools import lru_cache

from rules.adventure_format import Direction, Place
from rules.dice import face
from rules.state import Plot, State
from rules.world.name_matching import listed

Cell = tuple[int, int]
STEPS: dict[Direction, Cell] = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
SURVEYED = 120  # the most cells looked at in search of an empty one


def cell_id(state: State, cell: Cell) -> str:
    x, y = cell
    name = f"{'w' if x < 0 else 'e'}{abs(x)}{'s' if y < 0 else 'n'}{abs(y)}"
    return name if any(cell) else state.content.adventure.start


def roads(state: State, cell: Cell) -> dict[Direction, Cell]:
    """Every cell has a road north or east, so there is always somewhere new to go."""
    return dict(_roads(state.dice.seed, cell))


@lru_cache(maxsize=4096)  # each open quest's bearing is worked out on every turn
def _roads(seed: str, cell: Cell) -> dict[Direction, Cell]:
    found = {}
    for direction, (dx, dy) in STEPS.items():
        beyond = (cell[0] + dx, cell[1] + dy)
        x, y = min(cell, beyond)
        pips = face(seed, f"roads/{x}/{y}", 1, 4)
        if pips != (1 if dx else 2):
            found[direction] = beyond
    return found


def empty_cell(state: State, start: Cell, taken: list[Cell]) -> tuple[Cell, str] | None:
    """The nearest empty cell that is two roads off or more, and the way there."""
    paths: dict[Cell, list[str]] = {start: []}
    frontier = deque([start])
    while frontier and len(paths) < SURVEYED:
        cell = frontier.popleft()
        free = cell not in taken and not state.find(Place, cell_id(state, cell))
        if free and len(paths[cell]) >= 2:
            return cell, ", then ".join(paths[cell])
        for direction, beyond in roads(state, cell).items():
            if beyond not in paths:
                paths[beyond] = [*paths[cell], direction]
                frontier.append(beyond)
    return None


def bearing(state: State, here: str | None, there: str | None) -> str:
    start, end = state.find(Plot, here), state.find(Plot, there)
    if not (start and end):
        return ""
    (x, y), (to_x, to_y) = start.cell, end.cell
    legs = {"north": to_y - y, "south": y - to_y, "east": to_x - x, "west": x - to_x}
    open_roads = roads(state, start.cell)
    open_first = sorted(legs, key=lambda direction: direction not in open_roads)
    way = listed(f"{legs[each]} {each}" for each in open_first if legs[each] > 0)
    return f"From here: {way}." if way else "It is here."
