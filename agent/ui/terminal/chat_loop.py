"""The chat loop: dice, then prose, then what changed and what could be done next."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile, zip_longest
from shlex import quote

from agent.campaign import info_pages
from agent.campaign.log_entry_types import Offer
from agent.model.safe_text import inert
from agent.narrate.rolls_and_changes import Manner, changes, price_paid, roll_line, story_roll_line
from agent.narrate.turn_listener import THINKING, Audience
from agent.solo import slash_commands
from agent.solo.session import Session
from agent.solo.turn_report import Report
from agent.ui.option_menu import OptionMenu, option_menu
from agent.ui.story_passages import StoryPassage
from agent.ui.terminal import input_lines
from agent.ui.terminal.option_list import show_every_option, show_options
from agent.ui.terminal.screen import Screen
from rules.events import Event
from rules.view import sentence


class Spinner(Audience):
    """Shows only that something is being waited for."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def waiting(self, what: str = THINKING) -> None:
        self._screen.spin(f"{what}. Ctrl-C goes on without the model.")


class Terminal(Spinner):
    def __init__(self, session: Session) -> None:
        super().__init__(Screen())
        self._session = session
        self._heard = False
        self._listed: tuple[Offer, ...] = ()
        self._resolved: Sequence[Event] = ()  # this turn's
        self._was_told = False  # when the turn was resolved, before any epilogue
        self._noted = 0  # how many of those have had their changes shown
        self._wants_menu = False  # they have asked for it, so it stays while they pick from it

    def run(self, once_shown: Callable[[], None]) -> None:
        session, screen = self._session, self._screen
        model = session.model.name if session.model else "no model (see `overseer setup`)"
        with self._stoppable():
            opening = session.opening(Spinner(screen))
        screen.gap()
        screen.line(session.view.title.upper(), "bold yellow")
        screen.line(f"{session.campaign.state.rules.TITLE} · {model}", "dim")
        screen.gap()
        self._show(opening)
        hint = "Type a number, or say what you do in your own words. /help lists the rest."
        if self._menu_is_folded:
            hint = "Say what you do, in your own words. /options shows ideas, and /help the rest."
        screen.line(hint, "dim")
        once_shown()
        with suppress(KeyboardInterrupt):
            for line in filter(str.strip, self._lines()):
                self._heard, self._resolved, self._noted = False, (), 0
                screen.gap()
                unseen = self._menu_is_folded and self._menu.command_for(line) != line
                if unseen or (line.strip().lower().lstrip("/") == "options" and session.options):
                    self._wants_menu = True
                    show_every_option(screen, self._menu)
                    continue
                command = self._menu.command_for(line)
                self._wants_menu = self._wants_menu and command != line
                if (report := self._play(command)).quit:
                    break
                self._show(report)
        screen.gap()
        screen.line(f"Saved. To go on: overseer --campaign {quote(session.campaign.name)}", "dim")

    @property
    def _menu(self) -> OptionMenu:
        return option_menu(self._session.options, self._session.view)

    @property
    def _is_told(self) -> bool:
        """Whether a model tells the whole of a player's own story. Less is then shown beside it."""
        session = self._session
        tells = session.model and session.settings.tells_whole_turn and not session.narrator.failure
        return bool(tells and session.view.goal)

    @property
    def _manner(self) -> Manner:
        if self._session.style.is_foreign:
            return "signs"
        return "words" if self._session.view.plain_rolls else "figures"

    @property
    def _menu_is_folded(self) -> bool:
        """A menu would only steer such a story."""
        asked = any(each.group == "answer" for each in self._session.options)
        return self._is_told and not (self._wants_menu or asked)

    def _play(self, line: str) -> Report:
        with self._stoppable():
            return self._session.play(line, self)

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        """Ctrl-C stops the wait, and never leaves a turn half done."""
        before = signal.signal(signal.SIGINT, lambda *_: self._session.cancel())
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)

    def resolved(self, events: Sequence[Event]) -> None:
        self._resolved, self._was_told = events, self._is_told
        if self._heard:  # a chapter has opened first
            self._screen.gap()
            self._screen.settle()
        for event, following in zip_longest(events, events[1:]):
            if event.roll:
                paid = price_paid(following)
                told = self._is_told or paid
                line = story_roll_line(event, following, self._manner) if told else roll_line(event)
                judged = "green" if event.roll.passed else "yellow" if paid else "red"
                mine = event.who and event.who.id == self._session.actor and event.roll.chance
                self._screen.line(line, judged if mine else "dim", indent=2)
        self._screen.gap()

    def hears(self, prose: str) -> None:
        self._heard = True
        self._tell(prose)

    def _tell(self, prose: str) -> None:
        heading = StoryPassage.of(self._session.campaign.last).heading
        if heading and heading in prose:
            before, _, prose = prose.partition(heading)
            if before.strip():
                self._screen.flow(before)
            if notes := self._changes(self._resolved):  # of the chapter that ended
                self._screen.gap()
                self._screen.line(notes, "cyan")
            self._noted = len(self._resolved)
            self._screen.gap()
            self._screen.line(heading, "bold yellow")
            self._screen.gap()
            prose = prose.lstrip()
        self._screen.flow(prose)

    def _changes(self, events: Sequence[Event]) -> str:
        return " · ".join(
            changes(events, self._session.view, brief=self._was_told or self._is_told)
        )

    def _show(self, report: Report) -> None:
        screen = self._screen
        if report.page:
            screen.page(info_pages.unwrapped(report.narration))
            screen.gap()
            return
        if not self._heard:
            self._tell(report.narration)
        if report.refusal and report.refusal.choices and not report.model_calls:
            screen.line(f"Perhaps: {', '.join(report.refusal.choices)}.", "dim")
        for note, style in (
            (self._changes(report.events[self._noted :]), "cyan"),
            (report.notice, "yellow"),
        ):
            if note:
                screen.gap()
                screen.line(note, style)
        screen.gap()
        if report.view.ended:
            screen.line(f"THE END: {report.view.ended}", "bold yellow")
            screen.line("/recap tells the story, /undo takes back a turn, and /quit leaves.", "dim")
        elif any(each.kind == "epilogue" for each in report.events):
            goals = takewhile(lambda each: each.command.startswith("goal "), self._menu.shown)
            show_options(screen, OptionMenu([*goals], {}))
            screen.line("Or give a /goal of your own, or just play on.", "dim", indent=4)
            self._listed = ()
        elif self._menu_is_folded:
            self._listed = ()
            foes = [each for each in report.view.place.people if each.hostile]
            if report.events and report.view.fight:
                health = (f"{sentence(each.name)} {each.hp}/{each.max_hp} HP" for each in foes)
                screen.line(" · ".join(health), "red")
        elif report.options != self._listed or (report.events and report.view.fight):
            self._situation(report)
            show_options(screen, self._menu)
            self._listed = report.options
        screen.gap()
        if not sys.stdin.isatty():  # a terminal has it under the prompt
            screen.line(self._status(), "dim")

    def _situation(self, report: Report) -> None:
        view = report.view
        if view.fight:
            left = view.fight.actions_left
            heading = f"Round {view.fight.round} · {left} action{'s' * (left != 1)} left"
            self._screen.line(heading, "bold red")
        for each in view.place.people:
            if each.hostile or (view.fight and each.companion):
                facts = (f"{each.hp}/{each.max_hp} HP", each.weapon, each.range, *each.conditions)
                self._screen.line(
                    f"  {sentence(each.name)}: {', '.join(facts)}", "red" if each.hostile else ""
                )
        self._screen.gap()

    def _status(self) -> str:
        view = self._session.view
        me = view.sheet
        caps = () if self._is_told and view.own_purse else (f"{me.caps} caps",)
        parts = (f"{me.name} {me.hp}/{me.max_hp} HP", *me.conditions, *caps)
        where: tuple[str, ...] = (sentence(view.place.name), view.clock)
        if self._is_told:  # its prose runs ahead of those, and says nothing of levels
            where = ("a skill to improve, see /sheet",) * bool(me.picks)
        scene = " · ".join((*parts, *where))
        narrator = self._session.narrator
        if narrator.failure:
            return inert(f"{scene}\n{narrator} /retry tries it again.")
        return inert(f"{scene} · {narrator}")

    def _lines(self) -> Iterator[str]:
        if sys.stdin.isatty():
            for line in input_lines.typed(self._suggestions, self._status):
                yield line
                self._screen.settle()
            return
        for line in input_lines.piped():
            self._screen.gap()
            self._screen.line(f"> {line[:400]}", "bold")
            yield line

    def _suggestions(self) -> Iterator[str]:
        view = self._session.view
        place = view.place
        yield from (f"/{name}" for name in slash_commands.COMMANDS)
        yield from (offer.command.split()[0] for offer in self._session.options)
        for thing in (
            *place.people,
            *place.features,
            *place.items,
            *place.exits,
            *view.sheet.inventory,
        ):
            yield from (word for word in inert(thing.name).lower().split() if len(word) > 3)
