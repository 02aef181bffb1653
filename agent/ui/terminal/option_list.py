"""Printing the numbered options."""

from collections.abc import Sequence

from rich.text import Text

from agent.campaign.info_pages import percent
from agent.campaign.log_entry_types import Offer
from agent.model.safe_text import inert
from agent.ui.option_menu import OptionMenu
from agent.ui.terminal.screen import Screen

_MOST_IN_ONE_COLUMN = 9


def show_options(screen: Screen, menu: OptionMenu) -> None:
    _numbered(screen, menu.shown, 1)
    if menu.folded:
        folds = ", ".join(f"{name.lower()} ({len(fold)})" for name, fold in menu.folded.items())
        screen.line(f"/options opens: {folds}", "dim", indent=4)


def show_every_option(screen: Screen, menu: OptionMenu) -> None:
    _numbered(screen, menu.shown, 1)
    first = len(menu.shown) + 1
    for heading, fold in menu.folded.items():
        screen.gap()
        screen.line(heading, "bold")
        _numbered(screen, fold, first)
        first += len(fold)
    screen.gap()


def _numbered(screen: Screen, offers: Sequence[Offer], first: int) -> None:
    cells = [
        Text.assemble(
            (f"{number:>3} ", "bold yellow"),
            inert(offer.label),
            (f" {percent(offer.chance)}".rstrip(), "green"),
        )
        for number, offer in enumerate(offers, first)
    ]
    if len(cells) > _MOST_IN_ONE_COLUMN:
        half = (len(cells) + 1) // 2
        left, right = cells[:half], cells[half:]
        width = max(cell.cell_len for cell in left) + 1
        if width + max(cell.cell_len for cell in right) <= screen.width:
            for cell, beside in zip(left, right, strict=False):
                cell.pad_right(width - cell.cell_len)
                cell.append_text(beside)
            cells = left
    for cell in cells:
        screen.line(cell)
