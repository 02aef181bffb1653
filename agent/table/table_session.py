"""A table in play. The chat loop, one-shot commands, the browser and replays all go through it."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from agent.campaign.errors import CampaignError, OutOfDate
from agent.campaign.log_entry_types import Entry, Header
from agent.campaign.store import Campaign
from agent.model import connect
from agent.model.call_limit_and_log import ModelCalls, RecordedModel
from agent.model.safe_text import inert
from agent.model.settings import Settings
from agent.solo.new_campaign import fresh_seed
from agent.table import compose_forum_post, name_lookup, new_table, post_markup_styles
from agent.table.command_draft import TableDraft, actions_of
from agent.table.commands import dispatch, scene_setup
from agent.table.dice_log import RollLine
from agent.table.picker_choices import pickers
from agent.table.records import Post, RoundOrder, Style, TableState, read_table_state
from agent.table.sheet_preview import SheetField, SheetPreview, from_fields
from agent.table.status_board import Board, board, hint
from rules.base_types import Refusal, Refused
from rules.engine import Character, State
from rules.events import Event
from rules.overseer import SETUP_VERBS, stage_of

MAX_LINE = 20_000  # characters: a post or a sheet is one line, however many it was pasted as
_SHOWS_BOARD = ("fight", "resolve", "undo")


@dataclass(frozen=True)
class TableReport:
    """What a command came to. All of it is for the Overseer's eyes."""

    command: str
    text: str
    notes: tuple[str, ...] = ()
    hint: str = ""  # what to do next
    events: tuple[Event, ...] = ()
    refusal: Refusal | None = None

    @property
    def is_post(self) -> bool:
        """The text is markup, to be pasted as it stands."""
        return self.command in ("draft", "publish") and not self.refusal

    @property
    def shows_board(self) -> bool:
        return self.command in _SHOWS_BOARD and not self.refusal

    @property
    def quit(self) -> bool:
        return self.command == "quit"


class Table:
    def __init__(self, campaign: Campaign, settings: Settings | None = None) -> None:
        if campaign.header.mode != "table":
            raise CampaignError(f"{campaign.name} is a solo game. Use `overseer play`.")
        self.campaign, self.settings = campaign, settings or Settings()
        self.model = connect(self.settings)
        self.cancelled = threading.Event()  # set it, from any thread, to stop waiting for the model
        self._state = read_table_state(campaign)

    def play(self, line: str) -> TableReport:
        """Run one command. A refusal changes nothing, and only a change is logged."""
        if re.match(r"(?i)\W*(?:fight|resolve|retell|advance)\b", line):
            # Saves from the first release keep their hidden foes on the stage.
            for who in (
                c for c in name_lookup.cast(self.campaign.state) if c.hidden and not c.ally
            ):
                self._play(f"hide {who.id}", "")
        return self._play(line, fresh_seed())

    def read_sheets(self, given: str | list[SheetField]) -> list[tuple[SheetPreview, list[str]]]:
        """Each sheet in a text as `add` would take it, with what the rules have against it."""
        state = self.campaign.state
        if isinstance(given, str):
            found = scene_setup.sheets_in(state, _cleaned(given))
        else:
            found = [from_fields(given, (), state)]
        return [(each, scene_setup.problems(state, each)) for each in found]

    def repeat(self, entry: Entry, *, reread: bool = False) -> None:
        """Play an entry again. Unless `reread`, its words mean what they were read as then."""
        then = TableState.model_validate(dict(self._state.but(filled={})) | entry.desk)
        only_sets_up = all(step.verb in SETUP_VERBS for step in entry.steps)
        self.model = RecordedModel(entry.model, entry.exchanges) if reread and entry.model else None
        if reread or not only_sets_up or entry.undoes is not None:
            self._play(entry.input, then.scene.seed, None if reread else then)
            return
        draft = TableDraft(self.campaign.state, campaign=self.campaign, table=then)
        with suppress(Refused):  # the replay then reports the steps that are missing
            for action in actions_of(entry.steps):
                draft.do(action)
        self._save(entry.input, draft)

    @property
    def board(self) -> Board:
        """The party, the foes, each pending post as it was read, and each foe's proposal."""
        return board(self._draft())

    @property
    def rolls(self) -> list[RollLine]:
        """Since the last post, the secret and the void included."""
        return compose_forum_post.listed_rolls(self.campaign, self._state)

    @property
    def draft(self) -> Post:
        return compose_forum_post.draft(self.campaign, self._state)

    @property
    def posts(self) -> list[Post]:
        """Those published so far."""
        return compose_forum_post.published(self.campaign)

    @property
    def pickers(self) -> dict[str, Any]:
        return pickers(self._draft())

    def render(self, post: Post | None = None, style: Style | None = None) -> str:
        """A post, or else the draft, in a style, or else the one last used."""
        return post_markup_styles.render(post or self.draft, style or self._state.style)

    def refresh(self) -> bool:
        """Catch up with another window's commands, and say whether there were any."""
        if behind := self.campaign.refresh():
            self._state = read_table_state(self.campaign)
        return behind

    def as_json(self, report: TableReport) -> dict[str, Any]:
        """The line that `overseer table --json` prints."""
        events = (e.model_dump(mode="json", exclude_defaults=True) for e in report.events)
        return {
            "command": report.command,
            "text": report.text,
            "notes": list(report.notes),
            "refusal": report.refusal.model_dump(mode="json") if report.refusal else None,
            "events": list(events),
            "board": self.board.model_dump(mode="json"),
            "state_hash": self.campaign.last.state_hash,
        }

    def _play(self, line: str, next_seed: str, recorded: TableState | None = None) -> TableReport:
        name = ""
        try:
            line = _cleaned(line)
            behind, draft = self.refresh(), self._draft(next_seed)
            draft.recorded = recorded
            if self.model:
                self.cancelled.clear()
                draft.calls = ModelCalls(self.model, self.settings.timeout, self.cancelled)
            name, rest = dispatch.split(draft, line)
            if behind and name in ("resolve", "undo", "advance"):  # what they saw is out of date
                raise OutOfDate
            text = dispatch.HANDLERS[name](draft, rest)
            self._warn_of_unposted_hash(draft)
            changed = self._save(line, draft)
        except (Refused, ValueError, CampaignError) as error:
            refusal = _refusal(error)
            return TableReport(name, inert(refusal.message), refusal=refusal)
        events = tuple(each.model_copy(update={"changes": {}}) for each in draft.events)
        notes = tuple(map(inert, draft.notes))
        return TableReport(name, inert(text), notes, hint(self._draft()) if changed else "", events)

    def _draft(self, next_seed: str = "") -> TableDraft:
        state = self.campaign.state
        orders = {n: each for n, each in self._state.orders.items() if _stands(state, n, each)}
        table = self._state.but(orders=orders, filled={})
        return TableDraft(state, campaign=self.campaign, table=table, next_seed=next_seed)

    def _warn_of_unposted_hash(self, draft: TableDraft) -> None:
        is_first = draft.state.dice.open and not self.campaign.state.dice.open
        if is_first and (draft.table.published < 0 or draft.table.closed):
            draft.notes.append(
                "This scene's seed hash has not been posted yet. It proves most when it goes up "
                "before the dice, so `publish` as each scene opens."
            )

    def _save(self, line: str, draft: TableDraft) -> bool:
        if not draft.events and draft.table in (self._state, self._draft().table):
            return False
        self.campaign.append(
            Entry(
                input=line,
                label=draft.label,
                steps=tuple(draft.steps),
                events=tuple(draft.events),
                narration="\n\n".join(filter(None, draft.prose)),
                undoes=draft.undoes,
                desk=draft.table.changes(self._state),
                **_asked(draft.calls),
            )
        )
        self._state = draft.table
        return True


def rerun(
    header: Header, entries: Iterable[Entry], *, reread: bool = False
) -> Iterator[tuple[Entry, Campaign]]:
    """Each recorded entry, with the campaign once today's rules have played it again."""
    table = None
    for entry in entries:
        if table:
            table.repeat(entry, reread=reread)
        else:
            repeatable = TableState.model_validate(entry.desk).repeatable
            table = Table(new_table.begin(header, repeatable=repeatable))
        yield entry, table.campaign


def _stands(state: State, name: str, order: RoundOrder) -> bool:
    """An order lapses when its character dies or leaves, or someone in it has been undone."""
    who = state.find(Character, name)
    others = (*(order.held.watched if order.held else ()), order.fallback or name)
    is_in_play = who and not who.dead and stage_of(who) in name_lookup.occupied(state)
    return bool(is_in_play and all(state.find(Character, each) for each in others))


def _cleaned(line: str) -> str:
    if len(line) > MAX_LINE:
        raise Refused("too-long", f"A command can hold {MAX_LINE:,} characters at most.")
    return inert("\n".join(line.splitlines())).replace("\ufeff", "").strip()


def _asked(calls: ModelCalls | None) -> dict[str, Any]:
    if not calls or not calls.exchanges:
        return {}
    record = {"exchanges": tuple(calls.exchanges), "model_calls": calls.allowance.used}
    return record | {"model": calls.model.name}


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refused):
        return error.refusal
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        field = problem["loc"][0] if problem["loc"] else "that"
        return Refusal(code="malformed", message=f"{field}: {problem['msg']}.")
    if isinstance(error, CampaignError):
        code = "out-of-date" if isinstance(error, OutOfDate) else "not-saved"
        return Refusal(code=code, message=str(error))
    return Refusal(code="malformed", message=str(error))
