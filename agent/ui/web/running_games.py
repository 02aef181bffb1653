"""The games in play. A turn runs to its end on a thread of its own, whoever is watching."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Annotated, NamedTuple

from fastapi import Depends, HTTPException, Request

from agent.campaign import saved_campaigns
from agent.campaign.errors import OutOfDate
from agent.campaign.store import Campaign
from agent.model.settings import Settings
from agent.narrate.turn_listener import THINKING, Audience
from agent.solo.session import Session
from agent.ui.story_passages import StoryPassage
from agent.ui.web import game_json, story_json
from agent.ui.web.story_json import Json
from agent.ui.web.uploaded_files import Uploads
from rules.base_types import slug
from rules.events import Event

_FAULT = "Overseer hit a fault, which its terminal shows. Every saved turn is safe."


class TurnStream(Audience):
    """One turn's messages, kept so that a page which comes late can catch up."""

    def __init__(self, session: Session, line: str | None) -> None:
        """With no line, it writes the chapter that is due."""
        self.id, self.after = secrets.token_hex(8), session.campaign.last.number
        self.messages: list[Json] = []
        self.over = False
        self._session, self._line = session, line

    def waiting(self, what: str = THINKING) -> None:
        self.messages.append({"kind": "waiting", "what": what})

    def resolved(self, events: Sequence[Event]) -> None:
        told = story_json.passage(StoryPassage.of(self._session.campaign.last), self._session.view)
        opening = "".join(each["prose"] for each in self.messages if each["kind"] == "prose")
        self.messages.append({"kind": "resolved", "passage": told | {"prose": "", "changes": []}})
        if opening:  # of a chapter that began with this line; the page has just cleared it
            self.hears(opening)

    def hears(self, prose: str) -> None:
        self.messages.append({"kind": "prose", "prose": prose})

    def stop_waiting(self) -> None:
        if not self.over:
            self._session.cancel()

    def run(self) -> None:
        ending: Json = {"kind": "fault", "notice": _FAULT}
        try:
            session, line = self._session, self._line
            report = session.opening(self) if line is None else session.play(line, self)
            last = session.campaign.last
            ending = {
                "kind": "done",
                "retold": last.number > self.after and last.retells is not None,
                "game": _game(session),
                "aside": story_json.aside(report, last, self.after),
                "notice": report.notice,
                "quit": report.quit,
            }
        finally:
            self.over = True  # first, so that a page which hears the end can play at once
            self.messages.append(ending)


class KeptSession(NamedTuple):
    session: Session
    settings: Settings  # as they were when it was made
    file_id: int


class Games:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._sessions: dict[str, KeptSession] = {}
        self._turns: dict[str, TurnStream] = {}  # each campaign's latest
        self._lock = threading.Lock()
        self.uploads = Uploads()

    def show(self, name: str) -> Json:
        """Read afresh, through a connection that no turn is using."""
        with self._lock, closing(saved_campaigns.load(name)) as campaign:
            turn = self._running(campaign.name)
            campaign.refresh()  # a turn may have ended since it was opened
            game = _game(Session(campaign, self.settings))
            kept = self._sessions.get(campaign.name)
            if kept and kept.settings is self.settings:  # it knows whether the model has failed
                game["narrator"] = kept.session.narrator._asdict()
        if turn:
            game["story"] = [each for each in game["story"] if each["number"] <= turn.after]
        return game | {"playing": turn and turn.id}

    def play(self, name: str, line: str | None, after: int) -> TurnStream:
        with self._lock:
            session = self._up_to_date(name, after)
            turn = self._turns[session.campaign.name] = TurnStream(session, line)
            threading.Thread(target=turn.run, daemon=True).start()
            return turn

    def edit(self, name: str, text: str, after: int) -> Json:
        with self._lock:
            session = self._up_to_date(name, after)
            if refusal := session.edit(text).refusal:
                raise ValueError(refusal.message)
            return _game(session)

    def retry_model(self) -> None:
        """New settings, even equal ones, give each game a new connection at its next turn."""
        self.settings = self.settings.model_copy()

    def turn(self, ticket: str) -> TurnStream | None:
        return next((each for each in list(self._turns.values()) if each.id == ticket), None)

    def close(self) -> None:
        """A turn still being told is left to end with the process. Its outcome is saved first."""
        with self._lock:
            while self._sessions:
                name, kept = self._sessions.popitem()
                if turn := self._running(name):
                    turn.messages.append({"kind": "gone"})
                else:
                    kept.session.campaign.close()
            self._turns.clear()
        self.uploads.close()

    @contextmanager
    def closed(self, name: str) -> Iterator[None]:
        """Keep a campaign's file closed while it is renamed or deleted."""
        with self._lock:
            if self._running(name := slug(name)):
                raise HTTPException(409, "A turn is being played. Wait for it, or stop it.")
            if kept := self._sessions.pop(name, None):
                kept.session.campaign.close()
            yield

    def _up_to_date(self, name: str, after: int) -> Session:
        """A game may be changed only by a player who has seen all of it."""
        campaign = saved_campaigns.load(name)
        if self._running(campaign.name):
            campaign.close()
            raise HTTPException(409, "A turn is being played, so that line was not.")
        session = self._session(campaign)
        if session.campaign.last.number != after:
            raise OutOfDate
        return session

    def _running(self, name: str) -> TurnStream | None:
        turn = self._turns.get(name)
        return turn if turn and not turn.over else None

    def _session(self, saved: Campaign) -> Session:
        """The last turn's session, whose model has its conversation cached, if that still fits."""
        file_id = saved_campaigns.file_id(saved.name)
        if kept := self._sessions.get(saved.name):
            same = (
                kept.file_id == file_id and kept.session.campaign.last.number == saved.last.number
            )
            if same and kept.settings is self.settings:
                saved.close()
                return kept.session
            self._sessions.pop(saved.name).session.campaign.close()
        session = Session(saved, self.settings)
        session.reader_remedy = "You can download it on the Model page"
        self._sessions[saved.name] = KeptSession(session, self.settings, file_id)
        return session


def _game(session: Session) -> Json:
    return game_json.scene(session) | story_json.so_far(session.campaign, session.view)


def _games(request: Request) -> Games:
    games: Games = request.app.state.games
    return games


Open = Annotated[Games, Depends(_games)]
